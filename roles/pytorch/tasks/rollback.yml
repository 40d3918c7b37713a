---
- name: Look for the last upgrade
  ansible.builtin.import_tasks: last_change.yml

- name: Put back the pair from before the last upgrade
  become: true
  edgeml.jetson._roll_back:
  register: __jetson_pytorch

- name: Forget the plan, which was for the other pair
  ansible.builtin.set_fact:
    __jetson: {}
    __jetson_has_gone_back: true # The variables may still name what was undone.

---
- name: Get the plan
  become: true
  ansible.builtin.import_role:
    name: edgeml.jetson.preflight
    tasks_from: plan

- name: Put back the pair from before the last upgrade
  become: true
  edgeml.jetson._roll_back:

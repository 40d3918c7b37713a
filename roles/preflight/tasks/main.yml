---
- name: Get the plan
  become: true
  ansible.builtin.import_tasks: plan.yml
  vars:
    __jetson_look_again: true

- name: Look for reasons to refuse
  ansible.builtin.include_tasks: checks.yml
  when: not __jetson.cleared

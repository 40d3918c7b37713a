---
- name: Forget the plan
  ansible.builtin.set_fact:
    __jetson: {}

- name: Get the plan
  become: true
  ansible.builtin.import_tasks: plan.yml

---
- name: Forget the plan, which had a prebuilt torchvision
  ansible.builtin.set_fact:
    __jetson: {}

- name: Plan again
  ansible.builtin.import_role:
    name: edgeml.jetson.preflight

- name: Install again
  ansible.builtin.import_tasks: install.yml

---
- name: Plan without the prebuilt torchvision
  ansible.builtin.import_role:
    name: edgeml.jetson.preflight
    tasks_from: replan

- name: Refuse what cannot work
  ansible.builtin.import_role:
    name: edgeml.jetson.preflight

- name: Build and install
  ansible.builtin.import_tasks: install.yml

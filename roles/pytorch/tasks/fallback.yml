---
- name: Plan without the prebuilt torchvision
  ansible.builtin.import_role:
    name: edgeml.jetson.preflight

- name: Build and install
  ansible.builtin.import_tasks: install.yml

---
- name: Reach the board as root
  become: true
  ansible.builtin.import_role:
    name: edgeml.jetson.bootstrap
    tasks_from: once

- name: Import the packages and use the GPU, through sudo
  become: true
  edgeml.jetson._verify:

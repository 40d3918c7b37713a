---
- name: Reach the board
  ansible.builtin.import_role:
    name: edgeml.jetson.bootstrap
    tasks_from: once

- name: Identify the board
  edgeml.jetson.jetson_facts:
  register: __jetson_detected

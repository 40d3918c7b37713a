---
- name: Reach the board
  ansible.builtin.import_role:
    name: edgeml.jetson.bootstrap
    tasks_from: once

- name: Identify the board
  edgeml.jetson.jetson_facts:
    soc: "{{ jetson_soc | default(omit, true) }}"
  register: __jetson_detected

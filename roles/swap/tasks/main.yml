---
- name: Get the plan
  become: true
  ansible.builtin.import_role:
    name: edgeml.jetson.preflight
    tasks_from: plan

- name: Make sure that the drive is there
  ansible.builtin.import_role:
    name: edgeml.jetson.preflight
    tasks_from: mounted

- name: Set up the swap file and zram
  become: true
  edgeml.jetson._swap:
  register: __jetson_swap

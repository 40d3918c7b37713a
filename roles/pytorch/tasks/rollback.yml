---
- name: Reach the board
  become: true
  ansible.builtin.import_role:
    name: edgeml.jetson.bootstrap
    tasks_from: once

- name: Make the plan
  become: true
  edgeml.jetson._plan: {looks_again: true}

- name: Put back the packages from before the last upgrade
  become: true
  edgeml.jetson._roll_back:

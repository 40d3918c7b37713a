---
# The step that every role starts with. It goes to the board only once per run and set of variables.
- name: Reach the board
  ansible.builtin.import_role:
    name: edgeml.jetson.bootstrap
    tasks_from: once

- name: Make the plan
  edgeml.jetson._plan:

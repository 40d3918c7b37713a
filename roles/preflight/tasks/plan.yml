---
# The step that every role starts with. It goes to the board only once per run and set of variables.
- name: Make the plan
  edgeml.jetson._plan:
  register: __jetson

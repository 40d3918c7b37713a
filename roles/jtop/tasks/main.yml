---
# Written by "make generate".
- name: Get the plan
  become: true
  ansible.builtin.import_role:
    name: edgeml.jetson.preflight
    tasks_from: plan

- name: Install jtop, and start its service
  become: true
  edgeml.jetson._step: {name: jtop}

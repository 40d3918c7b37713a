---
# Written by "make generate".
- name: Get the plan
  become: true
  ansible.builtin.import_role:
    name: edgeml.jetson.preflight
    tasks_from: plan

- name: Format or adopt the drive, and mount it
  become: true
  edgeml.jetson._step: {name: nvme}

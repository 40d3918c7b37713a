---
- name: Settle an upgrade that was cut off
  become: true
  edgeml.jetson._recover:

- name: Plan again
  ansible.builtin.import_tasks: replan.yml

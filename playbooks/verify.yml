---
- name: Check that PyTorch computes on each Jetson
  hosts: "{{ __jetson_targets }}"
  gather_facts: false
  serial: "{{ jetson_serial | default(0, true) }}"
  vars_files: [vars/targets.yml]
  vars:
    __jetson_playbook: verify
  pre_tasks:
    - name: Start the report
      edgeml.jetson._open_report:
      tags: [always]
  roles:
    - all_defaults
    - {role: edgeml.jetson.verify, tags: [verify]}

---
- name: Put back the pair from before the last upgrade
  hosts: "{{ __jetson_targets }}"
  gather_facts: false
  serial: "{{ jetson_serial | default(0, true) }}"
  vars_files: [vars/targets.yml]
  vars:
    __jetson_summary: result
  pre_tasks:
    - name: Start the report
      edgeml.jetson._open_report:
      tags: [always]

    - name: Stop once a board of an earlier batch has failed
      ansible.builtin.meta: end_play
      when: __jetson_has_failed_batch
      tags: [always]
  roles: [all_defaults]
  tasks:
    - name: Go back
      ansible.builtin.import_role:
        name: edgeml.jetson.pytorch
        tasks_from: rollback
      tags: [pytorch]

    - name: Check what came back
      ansible.builtin.import_role:
        name: edgeml.jetson.verify
      tags: [verify]

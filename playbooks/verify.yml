---
- name: Check that PyTorch computes on each Jetson
  hosts: "{{ __jetson_targets }}"
  gather_facts: false
  serial: "{{ jetson_serial | default(0, true) }}"
  vars_files: [vars/targets.yml]
  vars:
    __jetson_playbook: verify
  roles: [all_defaults]
  tasks:
    - name: Check the board
      block:
        - name: Start the report
          edgeml.jetson._open_report:
          tags: [always]

        - name: Run the checks
          ansible.builtin.import_role:
            name: edgeml.jetson.verify
          tags: [verify]
      always:
        - name: Unlock the board, and hand on its result
          become: true
          edgeml.jetson._close_report:
          tags: [always]

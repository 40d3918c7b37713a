---
- name: Remove what the collection added
  hosts: "{{ __jetson_targets }}"
  gather_facts: false
  serial: "{{ jetson_serial | default(0, true) }}"
  vars_files: [vars/targets.yml]
  vars:
    __jetson_playbook: uninstall
  roles: [all_defaults]
  tasks:
    - name: Take the collection off the board
      block:
        - name: Start the report
          edgeml.jetson._open_report:
          tags: [always]

        # Ansible itself goes on unless a whole batch has failed.
        - name: Stop once a board of an earlier batch has failed
          ansible.builtin.meta: end_play
          when: __jetson_has_failed_batch
          tags: [always]

        - name: Reach the board
          become: true
          ansible.builtin.import_role:
            name: edgeml.jetson.bootstrap
            tasks_from: once
          tags: [always]

        # From the table of steps, by: make generate. They only choose, so that every refusal comes before any change.
        - name: Choose nvme
          edgeml.jetson._uninstall: {step: nvme}
          tags: [nvme]

        - name: Choose swap
          edgeml.jetson._uninstall: {step: swap}
          tags: [swap]

        - name: Choose cuda
          edgeml.jetson._uninstall: {step: cuda}
          tags: [cuda]

        - name: Choose magma
          edgeml.jetson._uninstall: {step: magma}
          tags: [magma]

        - name: Choose pytorch
          edgeml.jetson._uninstall: {step: pytorch}
          tags: [pytorch]

        - name: Choose doctor
          edgeml.jetson._uninstall: {step: doctor}
          tags: [doctor]

        - name: Choose docker
          edgeml.jetson._uninstall: {step: docker}
          tags: [docker]

        - name: Choose jtop
          edgeml.jetson._uninstall: {step: jtop}
          tags: [jtop]

        - name: Choose power
          edgeml.jetson._uninstall: {step: power}
          tags: [power]
        # End of what is generated.

        - name: Remove what was chosen
          become: true
          edgeml.jetson._uninstall:
          register: __jetson_bootstrap  # A later play must look for the board's Python anew.
          tags: [always]
      always:
        - name: Unlock the board, and hand on its result
          become: true
          edgeml.jetson._close_report:
          tags: [always]

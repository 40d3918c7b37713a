---
- name: Take each Jetson to a working CUDA PyTorch
  hosts: "{{ __jetson_targets }}"
  gather_facts: false
  serial: "{{ jetson_serial | default(0, true) }}"
  vars_files: [vars/targets.yml]
  vars:
    __jetson_playbook: site
  roles: [all_defaults]
  tasks:
    - name: Set the board up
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
          ansible.builtin.import_role:
            name: edgeml.jetson.bootstrap
          tags: [bootstrap]

        # preflight reads a Jetson's facts in its own visit.
        - name: Identify the machine
          ansible.builtin.include_role: {name: edgeml.jetson.detect, apply: {tags: [detect]}}
          when: "'detect' in ansible_run_tags or not __jetson_bootstrap.found.is_jetson | default(false)"
          tags: [detect]

        - name: Look before any change
          ansible.builtin.import_role:
            name: edgeml.jetson.preflight
          tags: [preflight]

        # From the table of steps, by: make generate. They are left out where preflight finds nothing to do.
        - name: Set up the drive
          ansible.builtin.include_role: {name: edgeml.jetson.nvme, apply: {tags: [nvme]}}
          when: lookup('edgeml.jetson._due', 'steps')
          tags: [nvme]

        - name: Set up swap
          ansible.builtin.include_role: {name: edgeml.jetson.swap, apply: {tags: [swap]}}
          when: lookup('edgeml.jetson._due', 'steps')
          tags: [swap]

        - name: Set up CUDA
          ansible.builtin.include_role: {name: edgeml.jetson.cuda, apply: {tags: [cuda]}}
          when: lookup('edgeml.jetson._due', 'steps')
          tags: [cuda]

        - name: Set up MAGMA
          ansible.builtin.include_role: {name: edgeml.jetson.magma, apply: {tags: [magma]}}
          when: lookup('edgeml.jetson._due', 'steps')
          tags: [magma]

        - name: Set up PyTorch
          ansible.builtin.include_role: {name: edgeml.jetson.pytorch, apply: {tags: [pytorch]}}
          when: lookup('edgeml.jetson._due', 'steps')
          tags: [pytorch]

        - name: Set up the doctor
          ansible.builtin.include_role: {name: edgeml.jetson.doctor, apply: {tags: [doctor]}}
          when: lookup('edgeml.jetson._due', 'steps')
          tags: [doctor]

        - name: Set up Docker
          ansible.builtin.include_role: {name: edgeml.jetson.docker, apply: {tags: [docker]}}
          when: lookup('edgeml.jetson._due', 'steps')
          tags: [docker]

        - name: Set up jtop
          ansible.builtin.include_role: {name: edgeml.jetson.jtop, apply: {tags: [jtop]}}
          when: lookup('edgeml.jetson._due', 'steps')
          tags: [jtop]

        - name: Set up power
          ansible.builtin.include_role: {name: edgeml.jetson.power, apply: {tags: [power]}}
          when: lookup('edgeml.jetson._due', 'steps')
          tags: [power]
        # End of what is generated.

        - name: Check the result
          ansible.builtin.import_role:
            name: edgeml.jetson.verify
          tags: [verify]
      always:
        - name: Unlock the board, and hand on its result
          become: true
          edgeml.jetson._close_report:
          tags: [always]

---
- name: Take each Jetson to a working CUDA PyTorch
  hosts: "{{ __jetson_targets }}"
  gather_facts: false
  serial: "{{ jetson_serial | default(0, true) }}"
  vars_files: [vars/targets.yml]
  vars:
    __jetson_summary: result
    # preflight tries the later roles' steps in check mode, and they are left out where that finds nothing to do.
    __jetson_rehearses: true
    __jetson_is_settled: "{{ __jetson.settled_in | default('') == __jetson_play.token | default(none) }}"
  pre_tasks:
    - name: Start the report
      edgeml.jetson._open_report:
      register: __jetson_play
      tags: [always]

    # Ansible itself goes on unless a whole batch has failed.
    - name: Stop once a board of an earlier batch has failed
      ansible.builtin.meta: end_play
      when: __jetson_has_failed_batch
      tags: [always]
  roles:
    - all_defaults
    - {role: edgeml.jetson.bootstrap, tags: [bootstrap]}
  tasks:
    # preflight reads a Jetson's facts in its own visit.
    - name: Identify the machine
      ansible.builtin.include_role: {name: edgeml.jetson.detect, apply: {tags: [detect]}}
      when: "'detect' in ansible_run_tags or not __jetson_bootstrap.found.is_jetson | default(false)"
      tags: [detect]

    - name: Look before any change
      ansible.builtin.import_role:
        name: edgeml.jetson.preflight
      tags: [preflight]

    - name: Set up the drive
      ansible.builtin.include_role: {name: edgeml.jetson.nvme, apply: {tags: [nvme]}}
      when: not __jetson_is_settled
      tags: [nvme]

    - name: Set up swap
      ansible.builtin.include_role: {name: edgeml.jetson.swap, apply: {tags: [swap]}}
      when: not __jetson_is_settled
      tags: [swap]

    - name: Set up CUDA
      ansible.builtin.include_role: {name: edgeml.jetson.cuda, apply: {tags: [cuda]}}
      when: not __jetson_is_settled
      tags: [cuda]

    - name: Set up MAGMA
      ansible.builtin.include_role: {name: edgeml.jetson.magma, apply: {tags: [magma]}}
      when: not __jetson_is_settled
      tags: [magma]

    - name: Set up PyTorch
      ansible.builtin.include_role: {name: edgeml.jetson.pytorch, apply: {tags: [pytorch]}}
      when: not __jetson_is_settled
      tags: [pytorch]

    - name: Check the result
      ansible.builtin.import_role:
        name: edgeml.jetson.verify
      tags: [verify]
  post_tasks:
    # verify has done so, unless tags left it out.
    - name: Let other runs at the board
      become: true
      edgeml.jetson._release:
      when: not __jetson_is_settled
      tags: [always]

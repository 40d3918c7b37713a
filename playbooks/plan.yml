---
- name: Show what each Jetson would get
  hosts: "{{ __jetson_targets }}"
  gather_facts: false
  vars_files: [vars/targets.yml]
  vars:
    __jetson_playbook: plan
  roles: [all_defaults]
  tasks:
    - name: Make the plan
      ansible.builtin.import_role:
        name: edgeml.jetson.preflight
        tasks_from: plan

    - name: Refuse a board that nothing fits
      edgeml.jetson._preflight: {stage: refuse}

    - name: Look at Docker and the power modes
      edgeml.jetson._preflight: {stage: vet}
      when: lookup('edgeml.jetson._due', 'vetting')

    - name: List the changes
      check_mode: true
      edgeml.jetson._foresee:

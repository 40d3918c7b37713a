---
- name: Export what freshly flashed boards like these need
  hosts: "{{ __jetson_targets }}"
  gather_facts: false
  vars_files: [vars/targets.yml]
  vars:
    __jetson_playbook: bundle
  roles: [all_defaults]
  tasks:
    - name: Look at the board
      become: true
      ansible.builtin.import_role:
        name: edgeml.jetson.preflight
        tasks_from: plan

    - name: Fill the bundle
      become: true
      edgeml.jetson._bundle:

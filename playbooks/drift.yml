---
- name: Compare each Jetson with the variables
  hosts: "{{ __jetson_targets }}"
  gather_facts: false
  check_mode: true
  vars_files: [vars/targets.yml]
  vars:
    __jetson_playbook: drift
  roles: [{role: all_defaults, tags: [always]}]
  tasks:
    - name: Refuse to pass with no comparison
      ansible.builtin.fail:
        msg: drift.yml compares everything or nothing. Leave --skip-tags out.
      when: ansible_skip_tags | intersect(['always', 'tagged']) | length > 0

    - name: Compare the board
      tags: [always]  # A part of the comparison would pass for the whole.
      block:
        - name: Start the report
          edgeml.jetson._open_report:

        - name: Look as site.yml does
          ansible.builtin.import_role:
            name: edgeml.jetson.preflight

        - name: List the differences
          become: true
          edgeml.jetson._foresee:
      always:
        - name: Unlock the board, and hand on its result
          become: true
          edgeml.jetson._close_report:

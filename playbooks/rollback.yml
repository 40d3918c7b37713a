---
# A batch must know what happened to the boards of the others. Whatever fails here is reported by the next play.
- name: Find the last upgrade
  hosts: "{{ __jetson_targets }}"
  gather_facts: false
  ignore_unreachable: true
  ignore_errors: true # noqa: ignore-errors
  vars_files: [vars/targets.yml]
  roles: [all_defaults]
  tasks:
    - name: Look at every board
      ansible.builtin.include_role: {name: edgeml.jetson.preflight, tasks_from: plan, apply: {become: true, tags: [pytorch]}}
      when:
        - jetson_serial | default(0, true) | string != '0'
        - jetson_rollback_earlier | default(false) is not true
      tags: [pytorch]

- name: Put back what the last upgrade replaced
  hosts: "{{ __jetson_targets }}"
  gather_facts: false
  serial: "{{ jetson_serial | default(0, true) }}"
  vars_files: [vars/targets.yml]
  vars:
    __jetson_playbook: rollback
  roles: [all_defaults]
  tasks:
    - name: Take the board back
      block:
        - name: Start the report
          edgeml.jetson._open_report:
          tags: [always]

        # Ansible itself goes on unless a whole batch has failed.
        - name: Stop once a board of an earlier batch has failed
          ansible.builtin.meta: end_play
          when: __jetson_has_failed_batch
          tags: [always]

        - name: Go back
          ansible.builtin.import_role:
            name: edgeml.jetson.pytorch
            tasks_from: rollback
          tags: [pytorch]

        - name: Check what came back
          ansible.builtin.import_role:
            name: edgeml.jetson.verify
          when: lookup('edgeml.jetson._due', 'checks after going back')
          tags: [verify]
      always:
        - name: Unlock the board, and hand on its result
          become: true
          edgeml.jetson._close_report:
          tags: [always]

---
- name: Check what is installed
  when: lookup('edgeml.jetson._due', 'checks')
  block:
    - name: Reach the board
      ansible.builtin.import_role:
        name: edgeml.jetson.bootstrap
        tasks_from: once

    # A local connection cannot log in again, so there only sudo gives the groups that were just added.
    - name: Import the packages and use the GPU
      become: "{{ lookup('edgeml.jetson._due', 'new groups') }}"
      edgeml.jetson._verify:

    - name: Check another user or a service
      ansible.builtin.include_tasks: as_root.yml
      when: lookup('edgeml.jetson._due', 'checks as root')

    - name: Unlock the board
      become: true
      edgeml.jetson._release:

    - name: Give the verdict
      edgeml.jetson._conclude:

---
- name: Check what is installed
  when: >-
    not ansible_check_mode or __jetson_is_settled | default(false)
    or not (__jetson_pytorch | default({}) is changed or __jetson_cuda | default({}) is changed)
  block:
    - name: Reach the board
      ansible.builtin.import_role:
        name: edgeml.jetson.bootstrap
        tasks_from: once

    # A local connection cannot log in again, so there only sudo gives the groups that were just added.
    - name: Import the packages and use the GPU
      become: "{{ __jetson_cuda.groups_added | default([]) | length > 0 }}"
      edgeml.jetson._verify:
      register: __jetson_verify

    - name: Check another user or a service
      ansible.builtin.include_tasks: as_root.yml
      when: __jetson_verify.needs_root

    - name: Let other runs at the board
      become: true
      edgeml.jetson._release:

    - name: Give the verdict
      edgeml.jetson._conclude:

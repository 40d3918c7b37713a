---
- name: Build and install MAGMA
  ansible.builtin.include_tasks: enabled.yml
  when: jetson_magma_enabled | default(false, true) | string | trim | lower not in ['false', 'no', 'off', 'n', '0']

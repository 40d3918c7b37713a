---
- name: Look at the board's Python
  edgeml.jetson._bootstrap:
  register: __jetson_bootstrap

- name: Replace one that is too old for this Ansible
  ansible.builtin.include_tasks: private.yml
  when: not __jetson_bootstrap.is_settled

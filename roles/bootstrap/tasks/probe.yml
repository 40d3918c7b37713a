---
- name: Look at the board's Python
  edgeml.jetson._bootstrap:
  register: __jetson_bootstrap

- name: Go on without a board that is off
  ansible.builtin.meta: end_host
  when: lookup('edgeml.jetson._due', 'skipping')

- name: Replace one that is too old for this Ansible
  ansible.builtin.include_tasks: private.yml
  when: not __jetson_bootstrap.is_settled

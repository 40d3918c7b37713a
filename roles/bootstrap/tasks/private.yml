---
- name: Point Ansible at the private interpreter
  ansible.builtin.include_vars: interpreter.yml

- name: Provide the private interpreter
  edgeml.jetson._bootstrap:
    step: provide
  register: __jetson_bootstrap

---
- name: Log in again, with access to Docker
  ansible.builtin.meta: reset_connection

---
- name: Log in again, with the new groups
  ansible.builtin.meta: reset_connection

---
- name: Log in again, with the new groups
  ansible.builtin.meta: reset_connection

# A handler would run after the roles that need them.
- name: Read the facts again
  edgeml.jetson.jetson_facts:
  when: lookup('edgeml.jetson._due', 'new facts')

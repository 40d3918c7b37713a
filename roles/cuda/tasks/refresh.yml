---
- name: Log in again, with the new groups
  ansible.builtin.meta: reset_connection

# A handler would run after the roles that need them.
- name: Read the facts again # noqa: no-handler
  edgeml.jetson.jetson_facts:
  when: __jetson_cuda_apt is changed

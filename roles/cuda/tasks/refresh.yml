---
- name: Log in again, with the new groups
  ansible.builtin.meta: reset_connection

- name: Read the facts again
  edgeml.jetson.jetson_facts:
  when: __jetson_cuda_apt is changed

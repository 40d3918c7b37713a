---
- name: Fetch and inspect the files
  become: true
  edgeml.jetson._fetch:
  register: __jetson

- name: See whether there is anything to do
  become: true
  edgeml.jetson._rehearse:
  register: __jetson

- name: See whether it can be done
  ansible.builtin.include_tasks: room.yml
  when: not __jetson.cleared

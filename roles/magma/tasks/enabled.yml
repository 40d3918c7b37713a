---
- name: Refuse what cannot work
  ansible.builtin.import_role:
    name: edgeml.jetson.preflight

- name: Make sure that the drive is there
  ansible.builtin.import_role:
    name: edgeml.jetson.preflight
    tasks_from: mounted

- name: Compile MAGMA
  ansible.builtin.include_role:
    name: edgeml.jetson.pytorch
    tasks_from: builds
  vars:
    __jetson_kinds: [magma]
  when: __jetson.plan.builds | length > 0

- name: Install MAGMA
  become: true
  edgeml.jetson._magma:

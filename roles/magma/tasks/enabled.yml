---
- name: Refuse what cannot work
  ansible.builtin.import_role:
    name: edgeml.jetson.preflight

- name: Refuse to write where the drive is yet to be mounted
  edgeml.jetson._step: {name: magma, part: drive}

- name: Compile MAGMA
  ansible.builtin.include_role:
    name: edgeml.jetson.pytorch
    tasks_from: builds
  vars:
    __jetson_kinds: [magma]
  when: lookup('edgeml.jetson._due', 'builds')

- name: Install MAGMA
  become: true
  edgeml.jetson._step: {name: magma}

---
- name: Compile what is not prebuilt
  ansible.builtin.include_tasks: builds.yml
  vars:
    __jetson_kinds: [magma, torch, torchvision, extension]
  when: lookup('edgeml.jetson._due', 'builds')

- name: Install the apt packages that torch needs
  become: true
  edgeml.jetson._step: {name: pytorch, part: apt}

- name: Install and guard torch and torchvision
  become: true
  edgeml.jetson._step: {name: pytorch, part: converge}

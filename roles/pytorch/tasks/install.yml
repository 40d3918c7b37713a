---
- name: Compile what is not prebuilt
  ansible.builtin.include_tasks: builds.yml
  vars:
    __jetson_kinds: [magma, torch, torchvision, extension]
  when: __jetson.plan.builds | length > 0

- name: Install the apt packages that the pair needs
  become: true
  edgeml.jetson.apt_packages:
    names: "{{ __jetson.plan.cuda.apt + __jetson.plan.apt }}" # A second environment may need a second toolkit.
    lock_timeout: "{{ __jetson.plan.apt_lock_timeout }}"

- name: Install and guard torch and torchvision
  become: true
  edgeml.jetson._torch_env:
  register: __jetson_pytorch

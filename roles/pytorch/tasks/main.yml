---
- name: Refuse what cannot work
  ansible.builtin.import_role:
    name: edgeml.jetson.preflight

- name: Install the apt packages that the pair needs
  become: true
  edgeml.jetson.apt_packages:
    names: "{{ __jetson.plan.apt }}"
    lock_timeout: "{{ __jetson.plan.apt_lock_timeout }}"

- name: Install and guard torch and torchvision
  become: true
  edgeml.jetson._torch_env:
  register: __jetson_pytorch

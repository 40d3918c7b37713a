---
- name: Refuse what cannot work
  ansible.builtin.import_role:
    name: edgeml.jetson.preflight

- name: Make sure that the drive is there
  ansible.builtin.import_role:
    name: edgeml.jetson.preflight
    tasks_from: mounted

- name: Set up CUDA on a board that lacks it
  ansible.builtin.include_role:
    name: edgeml.jetson.cuda
  when: __jetson_cuda is not defined and (__jetson.plan.cuda.apt + __jetson.plan.cuda.optional_apt) | length > 0

- name: Install the apt packages that the pair needs
  become: true
  edgeml.jetson.apt_packages:
    names: "{{ __jetson.plan.apt }}"
    lock_timeout: "{{ __jetson.plan.apt_lock_timeout }}"

- name: Install and guard torch and torchvision
  become: true
  edgeml.jetson._torch_env:
  register: __jetson_pytorch

- name: Give the swap file the room that the install no longer needs
  become: true
  edgeml.jetson.swap_file:
    size: "{{ __jetson.plan.swap.size }}"
    path: "{{ __jetson.plan.swap.path }}"
  when: __jetson_swap.short_of_space | default(false) and __jetson.reserve > 0 and not ansible_check_mode

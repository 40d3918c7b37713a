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

- name: Build and install
  ansible.builtin.import_tasks: install.yml

- name: Compile torchvision where the prebuilt one does not work
  ansible.builtin.include_tasks: fallback.yml
  when: __jetson_pytorch.needs_torchvision

- name: Give the swap file the room that the install no longer needs
  become: true
  edgeml.jetson.swap_file:
    size: "{{ __jetson.plan.swap.size }}"
    path: "{{ __jetson.plan.swap.path }}"
    build: "{{ __jetson.plan.swap.build }}"
  when: __jetson_swap.short_of_space | default(false) and __jetson.reserve > 0 and not ansible_check_mode

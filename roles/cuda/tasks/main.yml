---
- name: Get the plan
  become: true
  ansible.builtin.import_role:
    name: edgeml.jetson.preflight
    tasks_from: plan

- name: Install a missing toolkit or cuDNN
  become: true
  edgeml.jetson.apt_packages:
    names: "{{ __jetson.plan.cuda.apt }}"
    optional: "{{ __jetson.plan.cuda.optional_apt }}"
    lock_timeout: "{{ __jetson.plan.apt_lock_timeout }}"
    hold_l4t: "{{ omit if __jetson.plan.l4t_hold is none else __jetson.plan.l4t_hold }}"
  register: __jetson_cuda_apt

- name: Set the variables, the loader's path and the GPU groups
  become: true
  edgeml.jetson._cuda_setup:
    plan: "{{ __jetson.plan }}"
  register: __jetson_cuda

- name: Catch up with the changes
  ansible.builtin.include_tasks: refresh.yml
  when: not ansible_check_mode and (__jetson_cuda_apt is changed or __jetson_cuda.groups_added | length > 0)

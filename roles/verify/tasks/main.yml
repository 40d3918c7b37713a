---
- name: Get the plan
  ansible.builtin.import_role:
    name: edgeml.jetson.preflight
    tasks_from: plan

# A local connection cannot log in again, so there only sudo gives the groups that were just added.
- name: Import the packages and use the GPU
  become: "{{ __jetson.plan.user != __jetson.plan.login or __jetson_cuda.groups_added | default([]) | length > 0 }}"
  edgeml.jetson._verify:
  when: not (ansible_check_mode and (__jetson_pytorch | default({}) is changed or __jetson_cuda | default({}) is changed))

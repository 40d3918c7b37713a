---
- name: Take each Jetson to a working CUDA PyTorch
  hosts: "{{ __jetson_targets }}"
  gather_facts: false
  vars_files: [vars/targets.yml]
  vars:
    __jetson_summary: result
  roles:
    - {role: edgeml.jetson.detect, tags: [detect]}
    - {role: edgeml.jetson.preflight, tags: [preflight]}
    - {role: edgeml.jetson.nvme, tags: [nvme]}
    - {role: edgeml.jetson.swap, tags: [swap]}
    - {role: edgeml.jetson.cuda, tags: [cuda]}
    - {role: edgeml.jetson.pytorch, tags: [pytorch]}
    - {role: edgeml.jetson.verify, tags: [verify]}

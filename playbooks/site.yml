---
- name: Take each Jetson to a working CUDA PyTorch
  hosts: "{{ __jetson_targets }}"
  gather_facts: false
  serial: "{{ jetson_serial | default(0, true) }}"
  vars_files: [vars/targets.yml]
  vars:
    __jetson_summary: result
  pre_tasks:
    - name: Start the report
      edgeml.jetson._open_report:
      tags: [always]

    # Ansible itself goes on unless a whole batch has failed.
    - name: Stop once a board of an earlier batch has failed
      ansible.builtin.meta: end_play
      when: __jetson_has_failed_batch
      tags: [always]
  roles:
    - {role: edgeml.jetson.bootstrap, tags: [bootstrap]}
    - {role: edgeml.jetson.detect, tags: [detect]}
    - {role: edgeml.jetson.preflight, tags: [preflight]}
    - {role: edgeml.jetson.nvme, tags: [nvme]}
    - {role: edgeml.jetson.swap, tags: [swap]}
    - {role: edgeml.jetson.cuda, tags: [cuda]}
    - {role: edgeml.jetson.magma, tags: [magma]}
    - {role: edgeml.jetson.pytorch, tags: [pytorch]}
    - {role: edgeml.jetson.verify, tags: [verify]}

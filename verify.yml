---
- name: Check the boards
  ansible.builtin.import_playbook: playbooks/verify.yml

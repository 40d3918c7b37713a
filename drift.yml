---
- name: List what site.yml would change
  ansible.builtin.import_playbook: playbooks/drift.yml

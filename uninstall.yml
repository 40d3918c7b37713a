---
- name: Remove what the collection added
  ansible.builtin.import_playbook: playbooks/uninstall.yml

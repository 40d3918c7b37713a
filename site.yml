---
- name: Run the main playbook
  ansible.builtin.import_playbook: playbooks/site.yml

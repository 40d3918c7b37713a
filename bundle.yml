---
- name: Run the playbook that makes a bundle
  ansible.builtin.import_playbook: playbooks/bundle.yml

---
- name: Show the plan
  ansible.builtin.import_playbook: playbooks/plan.yml

---
- name: Go back to the PyTorch from before the last upgrade
  ansible.builtin.import_playbook: playbooks/rollback.yml

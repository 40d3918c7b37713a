---
- name: Reach the board, with an interpreter that is fit for root if sudo works
  become: true
  ansible.builtin.import_tasks: once.yml
  vars:
    __jetson_sudo_is_optional: true

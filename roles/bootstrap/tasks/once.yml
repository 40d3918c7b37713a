---
# What comes before any module, in every role. It uses sudo if the importing task does, and only to install.
- name: Connect, and find a Python for Ansible
  ansible.builtin.include_tasks: probe.yml
  when: not __jetson_bootstrap.is_settled | default(false)

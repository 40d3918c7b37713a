---
- name: Do it again from ansible-core 2.16
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Run site.yml on the other two boards
      ansible.builtin.command:
        argv: [build/venv/core-2.16/bin/ansible-playbook, site.yml, -i, molecule/legacy/inventory, -e, jetson_hosts=unaided]
        chdir: "{{ playbook_dir }}/../.."
      changed_when: true

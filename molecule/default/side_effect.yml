---
- name: Make sure that check mode changed nothing
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Make sure that check mode changed nothing
      ansible.builtin.command:
        argv: ["{{ ansible_playbook_python }}", -m, simulator, unchanged]
        chdir: "{{ playbook_dir }}/../.."
      changed_when: false

    - name: Put the version in the log
      ansible.builtin.debug:
        msg: This is ansible-core {{ ansible_version.full }}

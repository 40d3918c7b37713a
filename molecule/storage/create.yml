---
- name: Start the machine, with its system disk alone
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Start the machine, with its system disk alone
      ansible.builtin.command:
        argv: ["{{ ansible_playbook_python }}", -m, simulator.fleets.machine, up]
        chdir: "{{ playbook_dir }}/../.."
      changed_when: true

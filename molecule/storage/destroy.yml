---
- name: Remove the machine
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Remove the machine
      ansible.builtin.command:
        argv: ["{{ ansible_playbook_python }}", -m, simulator.fleets.machine, down]
        chdir: "{{ playbook_dir }}/../.."
      changed_when: true

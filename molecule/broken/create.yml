---
- name: Start the healthy board
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Start the healthy board
      ansible.builtin.command:
        argv: ["{{ ansible_playbook_python }}", -m, simulator.fleets.breakages, up]
        chdir: "{{ playbook_dir }}/../.."
      changed_when: true

---
- name: Remove the boards
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Remove the boards
      ansible.builtin.command:
        argv: ["{{ ansible_playbook_python }}", -m, simulator.fleets.breakages, down]
        chdir: "{{ playbook_dir }}/../.."
      changed_when: true

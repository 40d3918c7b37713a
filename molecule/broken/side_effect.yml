---
- name: Copy the board and break each copy
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Copy the board and break each copy
      ansible.builtin.command:
        argv: ["{{ ansible_playbook_python }}", -m, simulator.fleets.breakages, spoil]
        chdir: "{{ playbook_dir }}/../.."
      changed_when: true

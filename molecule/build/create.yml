---
- name: Start the boards
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Start the boards
      ansible.builtin.command:
        argv: ["{{ ansible_playbook_python }}", -m, simulator.fleets.build_fleet, up]
        chdir: "{{ playbook_dir }}/../.."
      changed_when: true

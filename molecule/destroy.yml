---
- name: Remove the boards
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Remove the boards that the scenario names in FLEET
      ansible.builtin.command:
        argv: ["{{ ansible_playbook_python }}", -m, "{{ lookup('ansible.builtin.env', 'FLEET') }}", down]
        chdir: "{{ playbook_dir }}/.."
      changed_when: true

---
- name: Set the board up without a drive
  ansible.builtin.import_playbook: ../../site.yml

- name: Use the board for a while
  hosts: jetsons
  gather_facts: false
  tasks:
    - name: Add a package of the owner's
      ansible.builtin.copy:
        content: "print('mine')\n"
        dest: /opt/jetson/pytorch/lib/python3.10/site-packages/mine.py
        mode: "0644"

    - name: Make sure that everything is on the system disk
      ansible.builtin.command: ls /var/lib/jetson/swapfile /var/lib/jetson/envs/pytorch
      changed_when: false

- name: Put a blank drive in
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Put a blank drive in
      ansible.builtin.command:
        argv: ["{{ ansible_playbook_python }}", -m, simulator.fleets.machine, add_drive]
        chdir: "{{ playbook_dir }}/../.."
      changed_when: true

---
- name: Run site.yml on the fleet
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Expect a non-zero exit status
      ansible.builtin.command:
        argv: [ansible-playbook, site.yml, --inventory, molecule/fleet/inventory]
        chdir: "{{ playbook_dir }}/../.."
      register: site
      changed_when: true
      failed_when: site.rc == 0 or 'To finish, run this again' not in site.stdout

---
- name: Get the plan
  become: true
  ansible.builtin.import_role:
    name: edgeml.jetson.preflight
    tasks_from: plan

- name: Set the power mode, the clocks, the fan and the desktop
  become: true
  edgeml.jetson._step: {name: power}

- name: Apply a mode that needs a reboot
  become: true
  when: lookup('edgeml.jetson._due', 'reboot')
  block:
    - name: Reboot, and wait for the board
      ansible.builtin.reboot:
        msg: Rebooting for a new power mode

    - name: Make sure that the mode is in force
      edgeml.jetson._confirm_power_mode:

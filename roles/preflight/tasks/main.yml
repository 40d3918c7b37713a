---
- name: Look for reasons to refuse
  become: true
  block:
    - name: Reach the board
      ansible.builtin.import_role:
        name: edgeml.jetson.bootstrap
        tasks_from: once

    - name: Make the plan
      edgeml.jetson._plan: {looks_again: true}

    - name: Settle an upgrade that was cut off
      edgeml.jetson._preflight: {stage: recover}
      when: lookup('edgeml.jetson._due', 'recovery')

    - name: Look at Docker and the power modes
      edgeml.jetson._preflight: {stage: vet}
      when: lookup('edgeml.jetson._due', 'vetting')

    - name: Fetch and inspect the files
      edgeml.jetson._preflight: {stage: fetch}
      when: lookup('edgeml.jetson._due', 'clearance')

    - name: See whether there is anything to do
      edgeml.jetson._preflight: {stage: rehearse}
      when: lookup('edgeml.jetson._due', 'clearance')

    - name: Make sure of the Python dependencies
      edgeml.jetson._preflight: {stage: secure_dependencies}
      when: lookup('edgeml.jetson._due', 'clearance')

    - name: Simulate the apt installs
      edgeml.jetson._preflight: {stage: simulate_apt}
      when: lookup('edgeml.jetson._due', 'apt simulation')

    - name: Add up the space
      edgeml.jetson._preflight: {stage: add_up}
      when: lookup('edgeml.jetson._due', 'clearance')

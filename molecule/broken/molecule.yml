---
# One board gets a real torch. Copies of it are broken in nine ways, and verify.yml must name each cause.
ansible:
  executor:
    backend: ansible-playbook
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_PROJECT_DIRECTORY}/molecule/broken/inventory
        - --diff
  env:
    FLEET: simulator.fleets.breakages
    ANSIBLE_COLLECTIONS_PATH: ${MOLECULE_PROJECT_DIRECTORY}/collections
    ANSIBLE_INJECT_FACT_VARS: "false"
    ANSIBLE_PIPELINING: "true"
    ANSIBLE_PYTHON_INTERPRETER: auto_silent
  playbooks:
    create: ../create.yml
    destroy: ../destroy.yml
    converge: ../../site.yml
prerun: false
verifier:
  name: testinfra
  options:
    v: true
scenario:
  test_sequence:
    - create
    - converge
    - side_effect
    - verify
    - destroy

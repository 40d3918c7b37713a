---
# Two JetPacks, a host that is switched off and a Raspberry Pi, in one play that is meant to exit non-zero. Then rollouts.
ansible:
  env:
    FLEET: simulator.fleets.mixed_fleet
    ANSIBLE_COLLECTIONS_PATH: ${MOLECULE_PROJECT_DIRECTORY}/collections
    ANSIBLE_INJECT_FACT_VARS: "false"
    ANSIBLE_PIPELINING: "true"
    ANSIBLE_PYTHON_INTERPRETER: auto_silent
  playbooks:
    create: ../create.yml
    destroy: ../destroy.yml
prerun: false
verifier:
  name: testinfra
  options:
    v: true
scenario:
  test_sequence:
    - create
    - converge
    - verify
    - destroy

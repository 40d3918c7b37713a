---
# Python 3.6 and 3.8 get a real torch from the newest ansible-core. Two fresh boards then get it from 2.16.
ansible:
  executor:
    backend: ansible-playbook
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_PROJECT_DIRECTORY}/molecule/legacy/inventory
  env:
    FLEET: simulator.fleets.legacy
    PATH: ${MOLECULE_PROJECT_DIRECTORY}/build/venv/core-newest/bin:${PATH}
    ANSIBLE_COLLECTIONS_PATH: ${MOLECULE_PROJECT_DIRECTORY}/collections
    ANSIBLE_INJECT_FACT_VARS: "false"
    ANSIBLE_PIPELINING: "true"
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
    - idempotence
    - side_effect
    - verify
    - destroy

---
# An Orin without Docker and a Nano with it get Docker, images, power settings and jtop.
ansible:
  executor:
    backend: ansible-playbook
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_PROJECT_DIRECTORY}/molecule/system/inventory
        - --diff
  env:
    FLEET: simulator.fleets.system
    # skopeo's settings there lead every name to the scenario's own registry.
    HOME: ${MOLECULE_PROJECT_DIRECTORY}/build/boards/system-home
    ANSIBLE_COLLECTIONS_PATH: ${MOLECULE_PROJECT_DIRECTORY}/collections
    ANSIBLE_INJECT_FACT_VARS: "false"
    ANSIBLE_PIPELINING: "true"
    ANSIBLE_PYTHON_INTERPRETER: auto_silent
    ANSIBLE_SSH_CONTROL_PATH_DIR: ${HOME}/.ansible/cp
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
    - check
    - converge
    - idempotence
    - verify
    - destroy

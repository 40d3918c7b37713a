---
# A JetPack 5 and a JetPack 6 board in one play, with the shipped defaults and one requirements file.
# CORE names an environment in build/venv.
ansible:
  executor:
    backend: ansible-playbook
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_PROJECT_DIRECTORY}/inventories/simulated
        - --extra-vars=jetson_pytorch_requirements=${MOLECULE_SCENARIO_DIRECTORY}/requirements.txt
        - --diff
  env:
    FLEET: simulator
    PATH: ${MOLECULE_PROJECT_DIRECTORY}/build/venv/${CORE:-dev}/bin:${PATH}
    ANSIBLE_DEPRECATION_WARNINGS: "true"
    ANSIBLE_LOG_PATH: ${MOLECULE_EPHEMERAL_DIRECTORY}/ansible.log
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
    - check
    - side_effect
    - converge
    - idempotence
    - verify
    - destroy

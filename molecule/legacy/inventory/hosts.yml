---
jetsons:
  hosts:
    nano: {ansible_host: 10.88.77.31}
    xavier: {ansible_host: 10.88.77.32}
unaided:
  hosts:
    nano-unaided: {ansible_host: 10.88.77.33}
    xavier-unaided: {ansible_host: 10.88.77.34}
legacy:
  children:
    jetsons:
    unaided:
  vars:
    ansible_user: jetson
    ansible_ssh_private_key_file: "{{ inventory_dir }}/../../../build/boards/id_ed25519"
    ansible_ssh_common_args: -oStrictHostKeyChecking=no -oUserKnownHostsFile=/dev/null -oLogLevel=ERROR
    ansible_ssh_args: -o ControlMaster=auto -o ControlPersist=60s  # Without -C, which is slow on wheels.
    files: "{{ lookup('ansible.builtin.file', inventory_dir ~ '/../../../build/boards/legacy/files.json') | from_json }}"
    jetson_bootstrap_python: "{{ files.python }}"
    jetson_pytorch_wheels: "{{ files.wheels }}"
    jetson_cache_dir: "{{ inventory_dir }}/../../../build/cache/edgeml-jetson"
    jetson_report_dir: "{{ inventory_dir }}/../../../build/boards/legacy/{{ group_names | difference(['legacy']) | first }}"
    jetson_verify_require_gpu: false

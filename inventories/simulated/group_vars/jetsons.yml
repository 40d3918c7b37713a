---
ansible_user: jetson
ansible_ssh_private_key_file: "{{ inventory_dir }}/../../build/boards/id_ed25519"
ansible_ssh_common_args: -oStrictHostKeyChecking=no -oUserKnownHostsFile=/dev/null -oLogLevel=ERROR

jetson_cache_dir: "{{ inventory_dir }}/../../build/boards/simulated/store"
# The shipped JetPack 5 and 6 defaults, pointed at stand-in files.
jetson_pytorch_wheels: "{{ lookup('ansible.builtin.file', inventory_dir ~ '/../../build/boards/simulated/wheels.json') | from_json }}"
jetson_bootstrap_python: "{{ lookup('ansible.builtin.file', inventory_dir ~ '/../../build/boards/simulated/python.json') | from_json }}"
jetson_verify_require_gpu: false
# The stand-in imports, but does not compute.
jetson_verify_checks: [import_torch]
jetson_report_dir: "{{ inventory_dir }}/../../build/boards/simulated/report"

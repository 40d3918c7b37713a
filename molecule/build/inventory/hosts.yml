---
jetsons:
  hosts:
    xavier-1:
      ansible_host: 10.88.77.41
    xavier-2:
      ansible_host: 10.88.77.42
    orin-1:
      ansible_host: 10.88.77.43
  vars:
    made: "{{ inventory_dir }}/../../../build/boards/build"
    ansible_user: jetson
    ansible_ssh_private_key_file: "{{ inventory_dir }}/../../../build/boards/id_ed25519"
    ansible_ssh_common_args: -oStrictHostKeyChecking=no -oUserKnownHostsFile=/dev/null -oLogLevel=ERROR
    jetson_cache_dir: "{{ made }}/store"
    jetson_report_dir: "{{ made }}/report"
    jetson_pytorch_wheels: "{{ lookup('ansible.builtin.file', made ~ '/wheels.json') | from_json }}"
    jetson_build_sources:
      - {name: torchvision, version: 0.18.0, path: "{{ made }}/vision"}
    jetson_verify_require_gpu: false
    jetson_verify_checks: [import_torch]

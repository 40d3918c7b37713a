---
jetsons:
  hosts:
    orin:
      ansible_host: 127.0.0.1
      ansible_port: 22077
  vars:
    ansible_user: jetson
    ansible_ssh_private_key_file: "{{ inventory_dir }}/../../../build/boards/id_ed25519"
    ansible_ssh_common_args: -oStrictHostKeyChecking=no -oUserKnownHostsFile=/dev/null -oLogLevel=ERROR
    ansible_timeout: 120
    jetson_cache_dir: "{{ inventory_dir }}/../../../build/cache/edgeml-jetson"
    jetson_pytorch_wheels: "{{ lookup('ansible.builtin.file', inventory_dir ~ '/../../../build/boards/machine/wheels.json') | from_json }}"
    jetson_verify_require_gpu: false
    jetson_verify_checks: [import_torch]
    jetson_report_dir: "{{ inventory_dir }}/../../../build/boards/machine/report"
    jetson_nvme_device: auto
    jetson_swap_zram: disable

---
jetsons:
  hosts:
    xavier-a:
      ansible_host: 10.88.77.51
    orin-a:
      ansible_host: 10.88.77.52
    orin-b:
      ansible_host: 10.88.77.53
    raspberry:
      ansible_host: 10.88.77.54
    switched-off:
      ansible_host: 10.88.77.54
      ansible_port: 2
  vars:
    made: "{{ inventory_dir }}/../../../build/boards/fleet"
    ansible_user: jetson
    ansible_ssh_private_key_file: "{{ inventory_dir }}/../../../build/boards/id_ed25519"
    ansible_ssh_common_args: -oStrictHostKeyChecking=no -oUserKnownHostsFile=/dev/null -oLogLevel=ERROR
    jetson_cache_dir: "{{ made }}/store"
    jetson_report_dir: "{{ made }}/report"
    jetson_pytorch_wheels: "{{ lookup('ansible.builtin.file', made ~ '/wheels.json') | from_json }}"
    jetson_verify_require_gpu: false
    jetson_verify_checks: [import_torch]

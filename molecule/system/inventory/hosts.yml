---
jetsons:
  hosts:
    orin:
      ansible_host: 10.88.77.61
      jetson_docker_images: [pytorch, "registry.invalid/robot/app:1"]
      jetson_power_mode: 7w
      jetson_power_fan: cool
    nano:
      ansible_host: 10.88.77.62
      jetson_docker_images: ["registry.invalid/robot/app:1"]
      jetson_power_mode: max
  vars:
    made: "{{ inventory_dir }}/../../../build/boards/system"
    files: "{{ lookup('ansible.builtin.file', made ~ '/files.json') | from_json }}"
    ansible_user: jetson
    ansible_ssh_private_key_file: "{{ inventory_dir }}/../../../build/boards/id_ed25519"
    ansible_ssh_common_args: -oStrictHostKeyChecking=no -oUserKnownHostsFile=/dev/null -oLogLevel=ERROR
    ansible_ssh_args: -o ControlMaster=auto -o ControlPersist=60s  # Without -C, which is slow on layers.
    jetson_bootstrap_python: "{{ files.python }}"
    jetson_pytorch_wheels: "{{ files.wheels }}"
    jetson_cache_dir: "{{ made }}/store"
    jetson_report_dir: "{{ made }}/report"
    jetson_swap_size: 0
    jetson_verify_require_gpu: false
    jetson_verify_checks: [import_torch]  # The boards' own torch is a stand-in.
    jetson_docker_enabled: true
    jetson_jtop_enabled: true
    jetson_power_clocks: true
    jetson_power_desktop: false

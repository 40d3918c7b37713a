---
jetsons:
  hosts:
    healthy:
      ansible_host: 10.88.77.20
  vars:
    ansible_user: jetson
    ansible_ssh_private_key_file: "{{ inventory_dir }}/../../../build/boards/id_ed25519"
    ansible_ssh_common_args: -oStrictHostKeyChecking=no -oUserKnownHostsFile=/dev/null -oLogLevel=ERROR
    jetson_cache_dir: "{{ inventory_dir }}/../../../build/cache/edgeml-jetson"
    jetson_report_dir: "{{ inventory_dir }}/../../../build/boards/broken/report"
    jetson_verify_require_gpu: false
    # Real CUDA builds. This torch was built against numpy 1.
    jetson_pytorch_wheels:
      - cuda: bundled
        torch: {filename: torch-1.13.1-cp310-cp310-manylinux1_x86_64.whl, index: true}
        torchvision: {filename: torchvision-0.14.1-cp310-cp310-manylinux1_x86_64.whl, index: true}
        constraints: ["numpy<2"]

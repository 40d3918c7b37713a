---
# Copy this folder, then: ansible-playbook site.yml -i inventories/mine -K
jetsons:
  hosts:
    rover:
      ansible_host: 192.0.2.11
    arm:
      ansible_host: 192.0.2.12
      jetson_pytorch_version: v2.10

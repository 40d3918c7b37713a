---
# docs/variables.md lists every variable.
ansible_user: nvidia
jetson_pytorch_packages:
  - ultralytics

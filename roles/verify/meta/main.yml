---
galaxy_info:
  author: The edgeml.jetson maintainers
  description: Prove that PyTorch computes, and name the cause when it does not
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []

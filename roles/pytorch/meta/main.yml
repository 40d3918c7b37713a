---
galaxy_info:
  author: The edgeml.jetson maintainers
  description: Install and guard torch and torchvision
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []

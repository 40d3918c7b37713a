---
galaxy_info:
  author: The edgeml.jetson maintainers
  description: Build and install MAGMA
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []

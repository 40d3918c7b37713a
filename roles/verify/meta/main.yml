---
galaxy_info:
  author: The edgeml.jetson maintainers
  description: Check that the pair imports and the GPU computes
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []

---
# Written by "make generate".
galaxy_info:
  author: The edgeml.jetson maintainers
  license: GPL-3.0-or-later
  min_ansible_version: '2.16'
  description: Set up Docker with NVIDIA's runtime, its data on the drive, and images
dependencies: []

---
# Written by "make generate".
galaxy_info:
  author: The edgeml.jetson maintainers
  license: GPL-3.0-or-later
  min_ansible_version: '2.16'
  description: Install jetson-stats, with its service and its group
dependencies: []

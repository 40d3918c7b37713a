---
galaxy_info:
  author: The edgeml.jetson maintainers
  description: Plan, fetch and refuse before any change
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []

---
# Written by "make generate".
galaxy_info:
  author: The edgeml.jetson maintainers
  license: GPL-3.0-or-later
  min_ansible_version: '2.16'
  description: Keep a swap file on disk, and switch zram off on request
dependencies: []

---
galaxy_info:
  author: The edgeml.jetson maintainers
  description: Keep a swap file on disk, and switch zram off on request
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []

---
galaxy_info:
  author: The edgeml.jetson maintainers
  description: Give Ansible a private interpreter where the Python of a board is too old
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []

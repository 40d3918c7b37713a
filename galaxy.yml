---
namespace: edgeml
name: jetson
version: 0.4.0
readme: README.md
authors:
  - The edgeml.jetson maintainers
description: Take a mixed fleet of NVIDIA Jetsons to a working, checked CUDA PyTorch.
license:
  - GPL-3.0-or-later
tags: [linux, tools, jetson, nvidia, cuda, pytorch]
dependencies: {}
build_ignore:
  - ".*"
  - "*.tar.gz"
  - "*/__pycache__"
  - "*venv"
  - "venv*"
  - Makefile
  - benchmarks
  - build
  - collections
  - env
  - field
  - group_vars
  - host_vars
  - inventories/simulated
  - jetson-bundle
  - jetson-doctor
  - jetson-reports
  - jetsons
  - lab
  - molecule
  - pyproject.toml
  - requirements.txt
  - simulator
  - tests
  - tools

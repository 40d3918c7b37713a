---
# Written by "make generate".
jetson_user: null
jetson_soc: null
jetson_cache_dir: null
jetson_data_dir: null
jetson_apt_lock_timeout: 600
jetson_pytorch_version: null
jetson_pytorch_python: null
jetson_pytorch_venv: /opt/jetson/pytorch
jetson_pytorch_activate: auto
jetson_pytorch_wheels: []
jetson_pytorch_requirements: []
jetson_pytorch_packages: []
jetson_pytorch_no_deps: []
jetson_pytorch_prune: false
jetson_pytorch_restart: []
jetson_pytorch_jupyter: false
jetson_pytorch_replace_in_use: false
jetson_pytorch_build: false
jetson_pytorch_extensions: []
jetson_build_sources: []
jetson_build_jobs: auto

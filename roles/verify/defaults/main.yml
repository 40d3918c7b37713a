---
jetson_user: null
jetson_pytorch_venv: /opt/jetson/pytorch
jetson_verify_packages: []
jetson_verify_require_gpu: true

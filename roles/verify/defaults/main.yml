---
# Written by "make generate".
jetson_report_dir: ./jetson-reports
jetson_user: null
jetson_soc: null
jetson_pytorch_venv: /opt/jetson/pytorch
jetson_verify_packages: []
jetson_verify_require_gpu: true
jetson_verify_python: null
jetson_verify_service: null
jetson_verify_checks: []
jetson_verify_import_first: []
jetson_verify_command: null
jetson_verify_timeout: 600

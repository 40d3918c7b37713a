---
argument_specs:
  main:
    short_description: Prove that PyTorch computes, and name the cause when it does not
    options:
      jetson_user:
        type: str
        description: Owns the environment, gets access to the GPU, and is who the checks run as. Unset means the SSH user.
      jetson_pytorch_venv:
        type: str
        default: /opt/jetson/pytorch
        description: The virtual environment, new or your own.
      jetson_verify_packages:
        type: raw
        default: []
        description: Import names that must import, besides the pair. Empty reports on what was installed.
      jetson_verify_require_gpu:
        type: bool
        default: true
        description: Whether a board fails when no GPU operation succeeds. False suits image builds and CI.
      jetson_verify_python:
        type: str
        description: The interpreter or environment to check. Unset means jetson_pytorch_venv, or else one that has torch.
      jetson_verify_service:
        type: str
        description: A systemd service, whose user, variables and Python are then used.
      jetson_verify_checks:
        type: raw
        default: []
        description: Names of the torch checks to run. Empty means all.
      jetson_verify_import_first:
        type: raw
        default: []
        description: Modules to import before a second training check, as your program does.
      jetson_verify_timeout:
        type: raw
        default: 600
        description: Seconds for each import and each check.
      jetson_report_dir:
        type: str
        default: ./jetson-reports
        description: The folder on the controller for the report.

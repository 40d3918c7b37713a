---
argument_specs:
  main:
    short_description: Check that the pair imports and the GPU computes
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

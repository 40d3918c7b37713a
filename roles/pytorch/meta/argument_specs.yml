---
argument_specs:
  main:
    short_description: Install and guard torch and torchvision
    options:
      jetson_user:
        type: str
        description: Owns the environment, gets access to the GPU, and is who the checks run as. Unset means the SSH user.
      jetson_cache_dir:
        type: str
        description: The artifact store on the controller. Unset means edgeml-jetson in the XDG cache folder.
      jetson_data_dir:
        type: str
        description: Holds environments and staged files. Unset means a folder on an NVMe drive in fstab, else /var/lib/jetson.
      jetson_apt_lock_timeout:
        type: raw
        default: 600
        description: Seconds to wait for another user of apt.
      jetson_pytorch_version:
        type: raw
        description: Such as v2.1 or 2.1.0. Unset keeps a working CUDA torch, and otherwise takes the map's default.
      jetson_pytorch_python:
        type: str
        description: The Python to make the environment with. Unset means the system's python3.
      jetson_pytorch_venv:
        type: str
        default: /opt/jetson/pytorch
        description: The virtual environment, new or your own.
      jetson_pytorch_activate:
        type: raw
        default: auto
        description: Whether to put the environment first on the user's PATH. One of true, false and auto.
      jetson_pytorch_wheels:
        type: raw
        default: []
        description: Version map entries of your own, which win over the shipped ones.
      jetson_pytorch_packages:
        type: raw
        default: []
        description: More pip requirements for the environment.
      jetson_pytorch_jupyter:
        type: bool
        default: false
        description: Whether to register the environment as a Jupyter kernel.
      jetson_pytorch_replace_in_use:
        type: bool
        default: false
        description: Whether to replace a torch that a running program has loaded. With false, the board is refused.
      jetson_pytorch_build:
        type: bool
        default: false
        description: Whether to compile torch from a release tag.
      jetson_pytorch_extensions:
        type: raw
        default: []
        description: CUDA extensions to compile, each a git tag, an archive or a folder on the controller.
      jetson_build_sources:
        type: raw
        default: []
        description: Other places for the source of torch, torchvision or MAGMA, such as a fork or a local copy.
      jetson_build_jobs:
        type: raw
        default: auto
        description: How many compiler jobs a build starts with. With auto, as many as the board's memory allows.

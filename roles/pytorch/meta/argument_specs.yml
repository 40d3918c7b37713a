---
# Written by "make generate".
argument_specs:
  main:
    short_description: Install and guard torch and torchvision
    options:
      jetson_user:
        type: str
        description: Owns the environment, gets the GPU's groups, and is who the checks run as. It must exist. Naming another
          user hands over an environment that the collection made. Unset means the SSH user.
      jetson_soc:
        type: str
        description: The chip that L(an image,docs/images.md) is built for, such as C(tegra234) or C(orin). Unset means that
          it is detected.
      jetson_cache_dir:
        type: str
        description: The store on the controller. Unset means C(edgeml-jetson) in C($XDG_CACHE_HOME) or C(~/.cache).
      jetson_data_dir:
        type: str
        description: L(Holds,docs/storage.md#the-data-folder) swap, environments and files in transit. Unset means C(jetson)
          on the drive, else C(/var/lib/jetson).
      jetson_apt_lock_timeout:
        type: raw
        default: 600
        description: Seconds to wait for another user of apt.
      jetson_pytorch_version:
        type: raw
        description: C(v2.1), C(2.1.0) or a full version. Unset means a working CUDA torch if there is one, else the map's
          default.
      jetson_pytorch_python:
        type: str
        description: The Python to make the environment with. It must be installed already. Unset means C(/usr/bin/python3).
      jetson_pytorch_venv:
        type: str
        default: /opt/jetson/pytorch
        description: The environment, new or your own. C(~) is the home of C(jetson_user). A new one directly under C(/opt/jetson)
          is a link into the data folder.
      jetson_pytorch_activate:
        type: raw
        default: auto
        description: Put the environment first on the user's C(PATH). C(auto) does so for one that the collection made, on
          a board with no C(/opt/ros) and no other torch.
      jetson_pytorch_wheels:
        type: raw
        default: []
        description: L(Map entries of your own,docs/versions.md#your-own-wheels), for torch and for L(the GPU packages,docs/packages.md#builds-of-your-own).
      jetson_pytorch_requirements:
        type: raw
        default: []
        description: Your application's L(requirements file,docs/packages.md) on the controller, or a list of them.
      jetson_pytorch_packages:
        type: raw
        default: []
        description: 'More requirements, each like a line of such a file: C(timm), C(scipy<1.14) or C(name @ https://…).'
      jetson_pytorch_no_deps:
        type: raw
        default: []
        description: Requirements to install without their dependencies. A name here also applies to its line in a file.
      jetson_pytorch_prune:
        type: bool
        default: false
        description: L(Remove,docs/packages.md#taking-a-package-off) what the collection installed and nothing needs any more.
      jetson_pytorch_restart:
        type: raw
        default: []
        description: systemd units that use the environment. Those that run are L(stopped for a change,docs/services.md),
          and started after it. One that does not come back undoes the change.
      jetson_pytorch_jupyter:
        type: bool
        default: false
        description: Install C(ipykernel) and register the environment as a kernel.
      jetson_pytorch_replace_in_use:
        type: bool
        default: false
        description: Replace a torch or an extension that a running program has loaded. Otherwise the board is refused, and
          the program is named.
      jetson_pytorch_build:
        type: bool
        default: false
        description: L(Compile torch,docs/builds.md#pytorch) from a release tag.
      jetson_pytorch_extensions:
        type: raw
        default: []
        description: L(CUDA extensions,docs/builds.md#extensions) to compile.
      jetson_build_sources:
        type: raw
        default: []
        description: L(Other places,docs/builds.md#sources) for the source of torch, torchvision or MAGMA.
      jetson_build_jobs:
        type: raw
        default: auto
        description: How many compiler jobs a build starts with. C(auto) goes by the board's memory.

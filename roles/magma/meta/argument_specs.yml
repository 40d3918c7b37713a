---
argument_specs:
  main:
    short_description: Build and install MAGMA
    options:
      jetson_magma_enabled:
        type: bool
        default: false
        description: Whether to build MAGMA. torch uses it only if jetson_pytorch_build is set too.
      jetson_build_sources:
        type: raw
        default: []
        description: Other places for the source of torch, torchvision or MAGMA, such as a fork or a local copy.
      jetson_build_jobs:
        type: raw
        default: auto
        description: How many compiler jobs a build starts with. With auto, as many as the board's memory allows.

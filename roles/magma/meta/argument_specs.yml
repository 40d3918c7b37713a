---
# Written by "make generate".
argument_specs:
  main:
    short_description: Build and install MAGMA
    options:
      jetson_magma_enabled:
        type: bool
        default: false
        description: L(Build MAGMA,docs/builds.md#magma).
      jetson_build_sources:
        type: raw
        default: []
        description: L(Other places,docs/builds.md#sources) for the source of torch, torchvision or MAGMA.
      jetson_build_jobs:
        type: raw
        default: auto
        description: How many compiler jobs a build starts with. C(auto) goes by the board's memory.

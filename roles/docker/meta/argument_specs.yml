---
# Written by "make generate".
argument_specs:
  main:
    short_description: Set up Docker with NVIDIA's runtime, its data on the drive, and images
    options:
      jetson_user:
        type: str
        description: Owns the environment, gets the GPU's groups, and is who the checks run as. It must exist. Naming another
          user hands over an environment that the collection made. Unset means the SSH user.
      jetson_docker_enabled:
        type: bool
        default: false
        description: Set up L(Docker,docs/docker.md) with NVIDIA's runtime. C(jetson_user) gets access to it, which equals
          root.
      jetson_docker_data_dir:
        type: str
        description: The folder that L(Docker's data moves to,docs/docker.md#moving-the-data). Unset means your own, else
          C(docker) in the data folder if that is on a drive.
      jetson_docker_images:
        type: raw
        default: []
        description: L(Images,docs/docker.md#images) to have. C(pytorch) means the one that fits the board's L4T.

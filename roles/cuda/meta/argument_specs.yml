---
# Written by "make generate".
argument_specs:
  main:
    short_description: Set up the CUDA toolkit and its environment
    options:
      jetson_user:
        type: str
        description: Owns the environment, gets the GPU's groups, and is who the checks run as. It must exist. Naming another
          user hands over an environment that the collection made. Unset means the SSH user.
      jetson_soc:
        type: str
        description: The chip that L(an image,docs/images.md) is built for, such as C(tegra234) or C(orin). Unset means that
          it is detected.
      jetson_apt_lock_timeout:
        type: raw
        default: 600
        description: Seconds to wait for another user of apt.
      jetson_cuda_version:
        type: raw
        description: The toolkit, such as C(v12.6). It must have the major number that torch was built for. Unset means what
          the planned torch needs.
      jetson_cuda_source:
        type: raw
        description: The address of a mirror of NVIDIA's source of L(newer toolkits,docs/versions.md#cuda-122-on-jetpack-5),
          or its C(url) and the C(fingerprint) of its key. Unset means NVIDIA's own, on JetPack 5.

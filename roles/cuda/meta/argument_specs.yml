---
argument_specs:
  main:
    short_description: Set up the CUDA toolkit and its environment
    options:
      jetson_user:
        type: str
        description: Owns the environment, gets access to the GPU, and is who the checks run as. Unset means the SSH user.
      jetson_apt_lock_timeout:
        type: raw
        default: 600
        description: Seconds to wait for another user of apt.
      jetson_cuda_version:
        type: raw
        description: The toolkit to use, such as v12.6. Unset means the one that the planned torch needs.

---
argument_specs:
  main:
    short_description: Plan, fetch and refuse before any change
    options:
      jetson_user:
        type: str
        description: Owns the environment, gets access to the GPU, and is who the checks run as. Unset means the SSH user.
      jetson_cache_dir:
        type: str
        description: The artifact store on the controller. Unset means edgeml-jetson in the XDG cache folder.
      jetson_data_dir:
        type: str
        description: Holds swap, environments and staged files. Unset means a folder on an NVMe drive in fstab, else /var/lib/jetson.
      jetson_apt_lock_timeout:
        type: raw
        default: 600
        description: Seconds to wait for another user of apt.

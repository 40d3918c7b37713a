---
argument_specs:
  main:
    short_description: Plan, fetch and refuse before any change
    options:
      jetson_user:
        type: str
        description: >-
          Owns the environment, gets the GPU's groups, and is who the checks run as. It must exist. Naming another user
          hands over an environment that the collection made. Unset means the SSH user.
      jetson_cache_dir:
        type: str
        description: The store on the controller. Unset means C(edgeml-jetson) in C($XDG_CACHE_HOME) or C(~/.cache).
      jetson_data_dir:
        type: str
        description: >-
          L(Holds,docs/storage.md#the-data-folder) swap, environments and files in transit. Unset means C(jetson) on the
          drive, else C(/var/lib/jetson).
      jetson_apt_lock_timeout:
        type: raw
        default: 600
        description: Seconds to wait for another user of apt.

---
# Written by "make generate".
argument_specs:
  main:
    short_description: Plan, fetch and refuse before any change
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
      jetson_mirror:
        type: raw
        default: []
        description: An address or a folder on the controller, or a list of them, to L(look in,docs/fleets.md#mirrors) before
          a file's own addresses. It may be a flat folder of files, a copy of the origin's paths, a store or a bundle.
      jetson_offline:
        type: raw
        default: false
        description: Use no network but SSH. Every file and apt package comes from C(jetson_cache_dir), which is usually L(a
          bundle,docs/fleets.md#boards-without-a-network). What it lacks is named before any change.
      jetson_download_timeout:
        type: raw
        default: 60
        description: Seconds after which a download that gets next to nothing counts as stalled.
      jetson_download_retries:
        type: raw
        default: 3
        description: How often an address that stalls, cuts a transfer or is busy is tried again, from 0 to 100.
      jetson_lock_file:
        type: str
        description: A L(lock file,docs/fleets.md#the-lock-file) on the controller. Boards get the files that it lists, or
          are refused. Unset means none.
      jetson_lock_update:
        type: raw
        default: false
        description: Let this run make the lock file, and add to it. Give it with C(-e).
      jetson_bundle_dir:
        type: str
        default: ./jetson-bundle
        description: The folder on the controller that C(bundle.yml) fills.
      jetson_data_dir:
        type: str
        description: L(Holds,docs/storage.md#the-data-folder) swap, environments and files in transit. Unset means C(jetson)
          on the drive, else C(/var/lib/jetson).
      jetson_apt_lock_timeout:
        type: raw
        default: 600
        description: Seconds to wait for another user of apt.
      jetson_l4t_hold:
        type: raw
        description: C(true) has the role C(cuda) L(hold,docs/fleets.md#holding-the-boot-chain) the installed C(nvidia-l4t-*)
          packages. C(false) releases the holds that it set, and no others. Unset leaves all holds as they are.

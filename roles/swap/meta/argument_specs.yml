---
# Written by "make generate".
argument_specs:
  main:
    short_description: Keep a swap file on disk, and switch zram off on request
    options:
      jetson_data_dir:
        type: str
        description: L(Holds,docs/storage.md#the-data-folder) swap, environments and files in transit. Unset means C(jetson)
          on the drive, else C(/var/lib/jetson).
      jetson_swap_size:
        type: raw
        default: auto
        description: A L(size,docs/storage.md#swap) such as C(8G). C(0) removes the collection's swap file.
      jetson_swap_path:
        type: str
        description: The swap file. Unset means C(swapfile) in the data folder.
      jetson_swap_zram:
        type: raw
        default: keep
        description: C(disable) switches zram off, now and at later boots.

---
argument_specs:
  main:
    short_description: Keep a swap file on disk, and switch zram off on request
    options:
      jetson_swap_size:
        type: raw
        default: auto
        description: A size such as 8G, auto, or 0 to remove the file.
      jetson_swap_path:
        type: str
        description: The swap file. Unset means swapfile in the data folder.
      jetson_swap_zram:
        type: raw
        default: keep
        description: keep or disable.

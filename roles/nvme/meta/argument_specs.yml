---
# Written by "make generate".
argument_specs:
  main:
    short_description: Format or adopt a drive for the data folder, and mount it
    options:
      jetson_nvme_device:
        type: raw
        description: C(auto), or a disk or partition to L(format or adopt,docs/storage.md#when-a-disk-is-written-to). Unset
          means that no disk is touched.
      jetson_nvme_mount:
        type: str
        default: /mnt/nvme
        description: Where it is mounted.
      jetson_nvme_erase:
        type: raw
        description: That disk's serial number, which allows wiping it.

---
argument_specs:
  main:
    short_description: Format or adopt a drive for the data folder, and mount it
    options:
      jetson_nvme_device:
        type: raw
        description: A disk, a partition, or auto for the one spare NVMe drive. Unset means that no disk is touched.
      jetson_nvme_mount:
        type: str
        default: /mnt/nvme
        description: Where the drive is mounted.
      jetson_nvme_erase:
        type: raw
        description: The serial number of the disk, which allows wiping it.

---
# Written by "make generate".
jetson_nvme_device: null
jetson_nvme_mount: /mnt/nvme
jetson_nvme_erase: null

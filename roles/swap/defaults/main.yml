---
# Written by "make generate".
jetson_data_dir: null
jetson_swap_size: auto
jetson_swap_path: null
jetson_swap_zram: keep

---
# Written by "make generate".
jetson_user: null
jetson_soc: null
jetson_cache_dir: null
jetson_mirror: []
jetson_offline: false
jetson_download_timeout: 60
jetson_download_retries: 3
jetson_lock_file: null
jetson_lock_update: false
jetson_bundle_dir: ./jetson-bundle
jetson_data_dir: null
jetson_apt_lock_timeout: 600
jetson_l4t_hold: null

---
jetson_user: null
jetson_cache_dir: null
jetson_data_dir: null
jetson_apt_lock_timeout: 600

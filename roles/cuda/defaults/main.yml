---
# Written by "make generate".
jetson_user: null
jetson_soc: null
jetson_apt_lock_timeout: 600
jetson_cuda_version: null
jetson_cuda_source: null

---
# Written by "make generate".
jetson_bootstrap_python: null
jetson_cache_dir: null

---
# Written by "make generate".
jetson_magma_enabled: false
jetson_build_sources: []
jetson_build_jobs: auto

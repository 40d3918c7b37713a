---
# Written by "make generate".
jetson_user: null
jetson_jtop_enabled: false

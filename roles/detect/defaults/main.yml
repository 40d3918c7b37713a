---
# Written by "make generate".
jetson_soc: null

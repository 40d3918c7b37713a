---
# Written by "make generate".
jetson_power_mode: null
jetson_power_clocks: null
jetson_power_fan: null
jetson_power_desktop: null
jetson_reboot: false

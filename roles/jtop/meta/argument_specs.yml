---
# Written by "make generate".
argument_specs:
  main:
    short_description: Install jetson-stats, with its service and its group
    options:
      jetson_user:
        type: str
        description: Owns the environment, gets the GPU's groups, and is who the checks run as. It must exist. Naming another
          user hands over an environment that the collection made. Unset means the SSH user.
      jetson_jtop_enabled:
        type: bool
        default: false
        description: Install L(jtop,docs/power.md#jtop) and its service. C(jetson_user) may then change the power mode and
          fan.

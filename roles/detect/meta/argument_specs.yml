---
# Written by "make generate".
argument_specs:
  main:
    short_description: Identify a Jetson
    options:
      jetson_soc:
        type: str
        description: The chip that L(an image,docs/images.md) is built for, such as C(tegra234) or C(orin). Unset means that
          it is detected.

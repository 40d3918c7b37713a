---
# Written by "make generate".
argument_specs:
  main:
    short_description: Identify a Jetson
    options: {}

---
argument_specs:
  main:
    short_description: Identify a Jetson
    options: {}

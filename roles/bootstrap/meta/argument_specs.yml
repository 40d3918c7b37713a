---
# Written by "make generate".
argument_specs:
  main:
    short_description: Give Ansible a private interpreter where the board's Python is too old
    options:
      jetson_bootstrap_python:
        type: raw
        description: The C(url) and C(sha256), or the C(path) on the controller, of another archive for the L(private interpreter,docs/bootstrap.md#the-archive).
          Unset means python-build-standalone 3.12 for aarch64.
      jetson_cache_dir:
        type: str
        description: The store on the controller. Unset means C(edgeml-jetson) in C($XDG_CACHE_HOME) or C(~/.cache).

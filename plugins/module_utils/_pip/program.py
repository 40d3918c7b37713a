"""Writes the hooked pip out as a folder that any Python can run."""

import json
import os
import pkgutil

from .._formats import unpacking
from . import downloads, hooked, installing

# Read now: Ansible's archive of this code is out of reach while acting as the user.
_FILES = {
    f"edgeml_jetson/{package}/{name}.py": pkgutil.get_data(module.__name__, f"{name}.py") or b""
    for module in (unpacking, downloads, installing, hooked)
    for package, name in [module.__name__.split(".")[-2:]]
}
_MAIN = b"from edgeml_jetson._pip.hooked import main\nmain()\n"


def write_hooked_pip(folder: str, hooks: hooked.Hooks, wheel: str) -> None:
    """With a wheel, pip is taken from that."""
    order = json.dumps([hooks, wheel]).encode()
    for name, content in {**_FILES, "__main__.py": _MAIN, hooked.HOOKS_FILE: order}.items():
        os.makedirs(os.path.dirname(os.path.join(folder, name)), exist_ok=True)
        with open(os.path.join(folder, name), "wb") as file:
            file.write(content)

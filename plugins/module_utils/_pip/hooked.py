"""Runs pip in the environment's Python, with our hooks. It still chooses every file, with the board's own settings."""

import importlib
import json
import os
import sys
from typing import Dict, NamedTuple, Optional

from .downloads import Downloading, take_over_downloads
from .installing import compile_on_several_cores, move_unpacked

HOOKS_FILE = "hooks.json"
_FIRST_UNTRIED_PIP = 27  # A user's own environment may have one. It downloads in its own way.


class Hooks(NamedTuple):
    unpacked: Dict[str, str]  # The folders, by the real paths of their wheels.
    downloading: Optional[Downloading] = None


def main() -> None:
    with open(os.path.join(sys.argv[0], HOOKS_FILE), encoding="utf-8") as file:
        (unpacked, downloading), wheel = json.load(file)
    sys.path[:0] = filter(None, [wheel])
    if not downloading:
        move_unpacked(unpacked)
        compile_on_several_cores()
    elif int(importlib.import_module("pip").__version__.split(".")[0]) < _FIRST_UNTRIED_PIP:
        take_over_downloads(Downloading(*downloading))
    sys.exit(importlib.import_module("pip._internal.cli.main").main())

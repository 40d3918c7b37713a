"""Measures on a board while a module or a file is under way, through a second call that needs no sudo."""

import contextlib
import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleError

from ...module_utils._formats.unpacking import SUFFIX, UNFINISHED


def _asked(connection: Any, *command: str) -> list[int]:
    """Among whatever a login prints."""
    with contextlib.suppress(AnsibleError, OSError):
        said = connection.exec_command(shlex.join(command), sudoable=False)[1]
        return [int(word) for found in re.findall(rb"edgeml-jetson ([\d ]+)", said) for word in found.split()]
    return []


def size_of_file(connection: Any, path: str) -> int | None:
    return next(iter(_asked(connection, "stat", "-c", "edgeml-jetson %s", "--", path)), None)


def used_on(connection: Any, mount: str) -> int | None:
    numbers = _asked(connection, "stat", "-f", "-c", "edgeml-jetson %b %f %S", "--", mount)
    return (numbers[0] - numbers[1]) * numbers[2] if len(numbers) == 3 else None


def downloaded_in(connection: Any, folders: Sequence[str]) -> int | None:
    """Without what was unpacked, and once for a file with several names."""
    unpacked = ["(", "-name", f"*{SUFFIX}", "-o", "-name", f"*{UNFINISHED}", ")", "-prune"]
    wheels = ["-type", "f", "-size", "+64k", "-printf", r"edgeml-jetson %i %s\n"]
    numbers = _asked(connection, "find", *folders, *unpacked, "-o", *wheels)
    return sum(dict(zip(numbers[::2], numbers[1::2], strict=False)).values())


def size_here(path: Path) -> int | None:
    with contextlib.suppress(OSError):
        return path.stat().st_size
    return None

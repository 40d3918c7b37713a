"""Measures on a board while a module or a file is under way, through a second call that needs no sudo."""

import contextlib
import re
import shlex
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleError


def _asked(connection: Any, *options: str) -> list[int]:
    """Among whatever a login prints."""
    with contextlib.suppress(AnsibleError, OSError):
        said = connection.exec_command(shlex.join(["stat", *options]), sudoable=False)[1]
        return [int(word) for found in re.findall(rb"edgeml-jetson ([\d ]+)", said) for word in found.split()]
    return []


def size_of_file(connection: Any, path: str) -> int | None:
    return next(iter(_asked(connection, "-c", "edgeml-jetson %s", "--", path)), None)


def used_on(connection: Any, mount: str) -> int | None:
    numbers = _asked(connection, "-f", "-c", "edgeml-jetson %b %f %S", "--", mount)
    return (numbers[0] - numbers[1]) * numbers[2] if len(numbers) == 3 else None


def size_here(path: Path) -> int | None:
    with contextlib.suppress(OSError):
        return path.stat().st_size
    return None

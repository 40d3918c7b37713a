"""What storage needs of systemd and udev, on a board that runs them."""

import contextlib
import os
import re
from typing import Optional

from .._base.changes import Changes
from .._process.tools import find_tool, run_tool, try_tool
from .shell import MANAGED

UNITS = "/etc/systemd/system"


def reload_units() -> None:
    if os.path.isdir("/run/systemd/system"):
        run_tool("systemctl", "daemon-reload")


def settle_devices() -> None:
    if os.path.exists("/run/udev/control") and find_tool("udevadm"):
        try_tool("udevadm", "settle", "--timeout=60")


def unit_for_path(path: str, suffix: str) -> str:
    name = os.fsencode(path.strip("/"))
    escaped = re.sub(rb"^\.|[^A-Za-z0-9:_./]", lambda byte: b"\\x%02x" % ord(byte.group()), name)
    return f"{escaped.decode().replace('/', '-')}.{suffix}"


def drop_in_path(unit: str) -> str:
    return f"{UNITS}/{unit}.d/edgeml-jetson.conf"


def write_drop_in(unit: str, settings: Optional[str], changes: Changes) -> None:
    """They matter at the next boot only, so systemd need not read them now."""
    path = drop_in_path(unit)
    changes.write(path, f"{MANAGED}[Unit]\n{settings}" if settings else None)
    if not (settings or changes.check_mode):
        with contextlib.suppress(OSError):
            os.rmdir(os.path.dirname(path))

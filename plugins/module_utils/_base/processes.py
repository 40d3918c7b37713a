"""Knowing a process again later, when its id may have gone to another."""

import os
from typing import Optional


def started_at(pid: int) -> Optional[str]:
    """None for one that has ended. Empty where /proc does not show it, as on macOS or with hidepid."""
    try:
        with open(f"/proc/{pid}/stat", "rb") as stat:
            fields = stat.read().rpartition(b")")[2].decode().split()
        return None if fields[0] in "ZX" else fields[19]
    except (OSError, IndexError):
        pass
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return None
    except PermissionError:
        pass
    return ""


def is_running(pid: int, started: Optional[str]) -> bool:
    now = started_at(pid)
    return now is not None and (now == started or "" in (now, started))

"""Waiting for whoever else is using apt. The lock is never removed and its holder never stopped."""

import fcntl
import struct
import time
from typing import Optional

from .._base.errors import Refusal
from .._base.root import Root

LOCKS = ("/var/lib/dpkg/lock-frontend", "/var/lib/dpkg/lock", "/var/lib/apt/lists/lock", "/var/cache/apt/archives/lock")
_FLOCK = struct.Struct("hhqqi4x")


def _holder() -> Optional[str]:
    for path in LOCKS:
        try:
            with open(path, "rb") as lock:
                kind, _, _, _, pid = _FLOCK.unpack(
                    fcntl.fcntl(lock, fcntl.F_GETLK, _FLOCK.pack(fcntl.F_WRLCK, 0, 0, 0, 0))
                )
        except (FileNotFoundError, PermissionError):
            continue
        if kind != fcntl.F_UNLCK:
            return f"{Root().text(f'/proc/{pid}/comm').strip() or 'a process'} (pid {pid}) holds {path}"
    return None


class Patience:
    """One allowance of waiting time, shared by every wait of an install."""

    def __init__(self, seconds: float) -> None:
        self._allowed = self._left = seconds

    def spend(self, reason: str) -> None:
        if self._left <= 0:
            raise Refusal(
                f"apt is still busy after {self._allowed:g} seconds: {reason}. Automatic updates often run after a "
                "boot. Run again when they are done, or raise jetson_apt_lock_timeout."
            )
        time.sleep(0.5)
        self._left -= 0.5

    def wait_for_locks(self) -> None:
        for holder in iter(_holder, None):
            self.spend(holder)

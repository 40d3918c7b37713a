"""Ends the processes that a probe leaves behind, also those that have left its session as daemons do."""

import contextlib
import os
import signal
import time
from typing import Iterator, Set

_SET_CHILD_SUBREAPER = 36
# A process stuck in the GPU driver ignores even SIGKILL.
PATIENCE_SECONDS = 2


def _adopt_orphans(adopt: bool) -> None:
    """Where this cannot be done, as under qemu-user, only the probe's process group is ended."""
    with contextlib.suppress(ImportError, AttributeError, OSError):
        import ctypes

        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (adopt, 0, 0, 0)))


def _children_in_other_sessions() -> Set[int]:
    found = set()
    with contextlib.suppress(OSError):
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)  # Raises if there is no child at all.
        for pid in filter(str.isdigit, os.listdir("/proc")):
            with contextlib.suppress(OSError, ValueError), open(f"/proc/{pid}/stat", "rb") as stat:
                parent, _, session = map(int, stat.read().rpartition(b")")[2].split()[1:4])
                if parent == os.getpid() and session != os.getsid(0):
                    found.add(int(pid))
    return found


@contextlib.contextmanager
def ending_strays() -> Iterator[None]:
    """For one probe at a time. An unreaped child keeps its id, so no other process can be hit."""
    earlier = _children_in_other_sessions()
    _adopt_orphans(True)
    try:
        yield
    finally:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            strays = _children_in_other_sessions() - earlier
            if not strays:
                break
            for pid in strays:
                with contextlib.suppress(OSError):
                    os.kill(pid, signal.SIGKILL)
                    os.waitpid(pid, os.WNOHANG)
            time.sleep(0.002)
        _adopt_orphans(False)

"""A description of a board's swap. Reads only."""

import ctypes
import errno
import os
import re
import stat
from typing import List, NamedTuple, Optional

from .._base.changes import read_text
from .._base.guarded_paths import holding_file, refuse_planted_link
from .._base.memory import memory_bytes
from .._model.places import Room
from .._system.filesystems import room_at
from .._system.fstab import fields_of, read_fstab

LABEL = "edgeml-jetson"
UNFINISHED = ".edgeml-jetson-unfinished"
_LABEL_FIELD = slice(1052, 1068)


class Area(NamedTuple):
    path: str
    size: int
    used: int

    @property
    def is_zram(self) -> bool:
        return bool(re.fullmatch(r"(/dev)?/zram\d+", self.path))


class SwapFile(NamedTuple):
    path: str
    state: str  # absent, ours, foreign (swap that we did not make) or other (not swap)
    size: int = 0
    is_sound: bool = True  # No holes, and a header for this kernel's page size and this file's size.
    is_private: bool = True
    device: Optional[int] = None


class Swap(NamedTuple):
    file: SwapFile
    former: List[SwapFile]  # Others that our lines in fstab name.
    areas: List[Area]
    memory: int
    available_memory: int
    room: Room
    kernel_problem: Optional[str] = None
    kernel_major: int = 5


def active_swap() -> List[Area]:
    rows = [fields_of(line) for line in (read_text("/proc/swaps") or "").split("\n")[1:]]
    # The kernel does not count the header's page.
    return [Area(row[0], int(row[2]) * 1024 + os.sysconf("SC_PAGE_SIZE"), int(row[3]) * 1024) for row in rows if row]


def _kernel_problem() -> Optional[str]:
    """An empty path switches nothing on, but the error tells whether anything could be."""
    libc = ctypes.CDLL(None, use_errno=True)
    libc.swapon(b"", 0)
    return {
        errno.ENOSYS: "this kernel was built without swap (CONFIG_SWAP)",
        errno.EPERM: "the kernel does not let this system switch swap on, as in a container",
    }.get(ctypes.get_errno())


def is_labelled_ours(head: bytes) -> bool:
    return head[_LABEL_FIELD].rstrip(b"\0") == LABEL.encode()


def is_private(status: os.stat_result) -> bool:
    return (stat.S_IMODE(status.st_mode), status.st_uid, status.st_nlink) == (0o600, 0, 1)


def examine_file(path: str) -> SwapFile:
    if not os.path.lexists(path):
        return SwapFile(path, "absent")
    try:
        with holding_file(path) as held, open(held, "rb") as file:
            status, head = os.fstat(file.fileno()), file.read(1 << 16)
    except FileNotFoundError:
        return SwapFile(path, "other")
    except PermissionError:  # Without sudo, our line in fstab has to do for the label.
        if os.geteuid() == 0:
            raise
        return SwapFile(path, "ours" if path in listed_swap_files() else "foreign", os.lstat(path).st_size)
    page = next((size for size in (1 << 12, 1 << 14, 1 << 16) if head[size - 10 : size] == b"SWAPSPACE2"), None)
    if page is None:
        return SwapFile(path, "other", status.st_size)
    pages = int.from_bytes(head[1028:1032], "little") + 1
    return SwapFile(
        path,
        "ours" if is_labelled_ours(head) else "foreign",
        status.st_size,
        is_sound=page == os.sysconf("SC_PAGE_SIZE") and status.st_blocks * 512 >= status.st_size == pages * page,
        is_private=is_private(status),
        device=status.st_dev,
    )


def real_place(path: str) -> str:
    """Links are followed up to the file itself, which must not be one."""
    return os.path.join(os.path.realpath(os.path.dirname(os.path.normpath(path))), os.path.basename(path.rstrip("/")))


def guarded_place(path: str) -> str:
    refuse_planted_link(os.path.dirname(os.path.normpath(path)))
    return real_place(path)


def listed_swap_files() -> List[str]:
    return [guarded_place(entry.source) for entry in read_fstab() if entry.is_ours and entry.kind == "swap"]


def our_swap_files() -> List[str]:
    """One that is switched on is found even if its line is lost. Only root can read its label."""
    active = [area.path for area in active_swap() if os.geteuid() == 0 and os.path.isfile(area.path)]
    return [*listed_swap_files(), *(path for path in active if examine_file(path).state == "ours")]


def scan_swap(path: str) -> Swap:
    room = room_at(os.path.dirname(path))
    if os.path.isfile(path + UNFINISHED):
        room = room._replace(free=room.free + os.lstat(path + UNFINISHED).st_blocks * 512)
    return Swap(
        examine_file(path),
        [examine_file(other) for other in dict.fromkeys(listed_swap_files()) if other != path],
        active_swap(),
        memory_bytes()["MemTotal"],
        memory_bytes()["MemAvailable"],
        room,
        _kernel_problem() if os.geteuid() == 0 else None,
        int(os.uname().release.split(".")[0]),
    )

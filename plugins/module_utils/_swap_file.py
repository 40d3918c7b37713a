"""The steps that make, switch and remove one swap file."""

import contextlib
import fcntl
import os
import struct

from ._changes import Changes, sync_folder
from ._errors import Refusal, last_lines
from ._swap_plan import refuse_crowding
from ._swap_scan import LABEL, UNFINISHED, active_swap, memory_bytes
from ._tools import run_tool, try_tool
from ._units import MIB

_FS_IOC_SETFLAGS, _NO_COPY_ON_WRITE = 0x40086602, 0x00800000


class CannotSwap(Refusal):
    """The kernel or the filesystem turned the file down."""


def is_active(path: str) -> bool:
    return path in [area.path for area in active_swap()]


def _allocate(descriptor: int, size: int, filesystem: str) -> None:
    if filesystem == "btrfs":
        fcntl.ioctl(descriptor, _FS_IOC_SETFLAGS, struct.pack("l", _NO_COPY_ON_WRITE))
    if filesystem == "ext4":
        os.posix_fallocate(descriptor, 0, size)  # Spares the card. Elsewhere, old kernels take such blocks for holes.
    else:
        zeros, written = bytes(MIB), 0
        while written < size:
            written += os.write(descriptor, zeros[: size - written])
    os.fsync(descriptor)


def make(path: str, size: int, filesystem: str) -> None:
    """Under another name until it is whole, so that the path never holds a file that is not swap."""
    unfinished = path + UNFINISHED
    os.makedirs(os.path.dirname(path), exist_ok=True)
    descriptor = os.open(unfinished, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    try:
        _allocate(descriptor, size, filesystem)
        run_tool("mkswap", "-L", LABEL, unfinished)
        os.rename(unfinished, path)
        sync_folder(os.path.dirname(path))
    except OSError as error:
        raise CannotSwap(f"{path} could not be made: {error.strerror}.") from None
    finally:
        os.close(descriptor)
        with contextlib.suppress(FileNotFoundError):
            os.unlink(unfinished)


def switch_on(path: str) -> None:
    attempt = try_tool("swapon", path)
    # systemd may have been quicker.
    if attempt.status and not is_active(path):
        raise CannotSwap(f"The kernel does not take {path} as swap ({last_lines(attempt.output, 2)}); dmesg says why.")


def try_out(path: str, filesystem: str) -> None:
    """With a small file, where a large one would first be written in full."""
    make(path, MIB, filesystem)
    switch_on(path)
    run_tool("swapoff", path)
    os.unlink(path)


def switch_off(path: str, changes: Changes) -> None:
    areas = active_swap()
    leaving = [area for area in areas if area.path == path]
    if leaving and changes.begin(f"switch off the swap in {path}"):
        refuse_crowding(leaving, areas, memory_bytes("MemAvailable"))
        run_tool("swapoff", path)


def remove(path: str, changes: Changes) -> None:
    switch_off(path, changes)
    if changes.begin(f"remove {path}"):
        os.unlink(path)

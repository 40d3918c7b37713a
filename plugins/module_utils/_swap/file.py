"""The steps that make, switch and remove one swap file."""

import contextlib
import ctypes
import fcntl
import os
import struct
from typing import Optional

from .._base.changes import Changes, sync_folder
from .._base.errors import Refusal
from .._base.guarded_paths import by_descriptor, for_a_child, holding_file, holding_folder
from .._base.memory import memory_bytes
from .._base.units import MIB
from .._process.tools import run_tool
from .plan import refuse_crowding
from .scan import LABEL, UNFINISHED, active_swap, is_labelled_ours, is_private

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
    with holding_folder(os.path.dirname(path), create=True) as folder:
        place = folder.entry(os.path.basename(path))
        descriptor = os.open(place + UNFINISHED, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        try:
            _allocate(descriptor, size, filesystem)
            run_tool("mkswap", "-L", LABEL, for_a_child(by_descriptor(descriptor)))
            os.rename(place + UNFINISHED, place)
            sync_folder(folder.held)
        except OSError as error:
            raise CannotSwap(f"{path} could not be made: {error.strerror}.") from None
        finally:
            os.close(descriptor)
            with contextlib.suppress(FileNotFoundError):
                os.unlink(place + UNFINISHED)


def _kernel_objection(call: str, path: str) -> Optional[str]:
    """The programs swapon and swapoff would look the file up by its name again."""
    has_failed = getattr(ctypes.CDLL(None, use_errno=True), call)(os.fsencode(path), 0)
    return os.strerror(ctypes.get_errno()) if has_failed else None


def switch_on(path: str) -> None:
    with holding_file(path) as held:
        if not is_private(os.stat(held)):
            raise Refusal(f"{path} was changed a moment ago, and is no longer root's alone. Run again.")
        objection = _kernel_objection("swapon", held)
    if objection and not is_active(path):  # systemd may have been quicker.
        raise CannotSwap(f"The kernel does not take {path} as swap ({objection}); dmesg says why.")


def _release(path: str) -> None:
    if os.path.isfile(path):
        with holding_file(path) as held:
            objection = _kernel_objection("swapoff", held)
        if objection:
            raise Refusal(f"{path} could not be switched off ({objection}). Stop some programs and run again.")
    else:
        run_tool("swapoff", path)


def unlink(path: str) -> None:
    with holding_folder(os.path.dirname(path)) as folder:
        os.unlink(folder.entry(os.path.basename(path)))


def close_to_others(path: str) -> None:
    """For a file in use that cannot be made anew."""
    with holding_file(path) as held:
        with open(held, "rb") as file:
            is_ours = is_labelled_ours(file.read(1 << 12))
        if is_ours:
            os.chown(held, 0, 0)
            os.chmod(held, 0o600)


def try_out(path: str, filesystem: str) -> None:
    """With a small file, where a large one would first be written in full."""
    make(path, MIB, filesystem)
    switch_on(path)
    _release(path)
    unlink(path)


def switch_off(path: str, changes: Changes) -> None:
    areas = active_swap()
    leaving = [area for area in areas if area.path == path]
    if leaving and changes.begin(f"switch off the swap in {path}", f"the swap in {path}", "off", "on"):
        refuse_crowding(leaving, areas, memory_bytes()["MemAvailable"])
        _release(path)


def remove(path: str, changes: Changes) -> None:
    switch_off(path, changes)
    if changes.begin_removal(path):
        unlink(path)

"""The steps that write to a disk. After a cut between any two, the disk's own state says how to go on."""

import contextlib
import ctypes
import fcntl
import os
import struct
import time
from typing import Iterator, Optional

from .._base.changes import Changes
from .._base.errors import Refusal
from .._base.units import MIB
from .._process.tools import run_tool
from .._system.systemd import settle_devices
from .choice import OUR_NAME, PENDING_NAME, Choice
from .disks import Disk
from .gpt import Table
from .scan import partition_path, sector_bytes

_BLKPG, _ADD, _DELETE = 0x1269, 1, 2
_NODE_WAIT_SECONDS = 30


def await_node(path: str) -> None:
    deadline = time.monotonic() + _NODE_WAIT_SECONDS
    while not os.path.exists(path):
        if time.monotonic() > deadline:
            raise Refusal(f"{path} did not appear, which happens in a container. Run again on the board itself.")
        time.sleep(0.05)


class _OpenDisk:
    def __init__(self, disk: Disk, descriptor: int) -> None:
        self.disk, self.descriptor = disk, descriptor
        self.table = Table(descriptor, sector_bytes(disk.path), disk.whole.size)

    def _tell_kernel(self, operation: int, number: int, start: int = 0, size: int = 0) -> None:
        """Unlike a rereading of the table, this works while other partitions are in use."""
        partition = ctypes.create_string_buffer(struct.pack("qqi128x4x", start, size, number))
        request = struct.pack("iiiP", operation, 0, ctypes.sizeof(partition) - 1, ctypes.addressof(partition))
        fcntl.ioctl(self.descriptor, _BLKPG, request)

    def announce(self, number: int) -> None:
        slot = next(slot for slot in self.table.slots() or [] if slot.number == number)
        self._tell_kernel(_ADD, number, slot.start, slot.size)

    def wipe(self) -> None:
        """Signatures that survived inside the old partitions would show through the new one."""
        for device in self.disk.partitions:
            if device.is_known_to_kernel:
                if device.contents.kind and os.path.exists(device.path):
                    run_tool("wipefs", "--all", device.path)
                self._tell_kernel(_DELETE, device.number)
        run_tool("wipefs", "--all", "--force", self.disk.path)
        for offset in (0, self.disk.whole.size - 4 * MIB):
            os.pwrite(self.descriptor, bytes(4 * MIB), offset)
        os.fsync(self.descriptor)


@contextlib.contextmanager
def _opened(disk: Disk) -> Iterator[_OpenDisk]:
    """The lock keeps udev from rereading the table, and so removing the partition, while we work."""
    descriptor = os.open(disk.path, os.O_RDWR)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield _OpenDisk(disk, descriptor)
    finally:
        os.close(descriptor)
    settle_devices()


def _gets_table(choice: Choice) -> bool:
    return choice.action != "adopt" and choice.device is choice.disk.whole and choice.disk.takes_partitions


def volume_path(choice: Choice) -> str:
    return partition_path(choice.disk.path, 1) if _gets_table(choice) else choice.device.path


def _write(choice: Choice, disk: Optional[_OpenDisk], changes: Changes) -> None:
    """With no open disk, the steps are only reported."""
    device = choice.device
    path, formats = volume_path(choice), choice.action != "adopt"
    number = 1 if _gets_table(choice) else device.number
    has_name = _gets_table(choice) or (number > 0 and choice.disk.whole.contents.table == "gpt")

    if _gets_table(choice):
        if choice.action == "erase" and changes.begin(f"erase {device.path}") and disk:
            disk.wipe()
        if changes.begin(f"write a partition table to {device.path}") and disk:
            disk.table.create(PENDING_NAME)
    elif formats and has_name and changes.begin(f"name {path} {PENDING_NAME}") and disk:
        disk.table.rename(number, PENDING_NAME)
    if (_gets_table(choice) or not device.is_known_to_kernel) and changes.begin(f"tell the kernel of {path}") and disk:
        disk.announce(number)
    if formats and changes.begin(
        f"format {path} with ext4", path, "a new ext4", device.contents.kind or "no filesystem"
    ):
        await_node(path)
        run_tool("wipefs", "--all", "--force", path)
        run_tool("mkfs.ext4", "-q", "-F", "-m", "1", "-L", OUR_NAME, path)
    if has_name and (formats or device.name == PENDING_NAME) and changes.begin(f"name {path} {OUR_NAME}") and disk:
        disk.table.rename(number, OUR_NAME)


def prepare_volume(choice: Choice, changes: Changes) -> None:
    if choice.action == "adopt" and choice.device.is_known_to_kernel and choice.device.name != PENDING_NAME:
        return
    if changes.check_mode:
        _write(choice, None, changes)
        return
    with _opened(choice.disk) as disk:
        _write(choice, disk, changes)

"""What is mounted where, and how much room a path has."""

import os
from typing import List, NamedTuple, Optional

from .._base.changes import read_text
from .._base.errors import Refusal
from .._base.names import is_within
from .._formats.wheel_size import BLOCK_BYTES
from .._model.places import Room
from .fstab import fields_of, read_fstab

LINUX_FILESYSTEMS = ("ext4", "ext3", "ext2", "xfs", "btrfs", "f2fs")


class Mount(NamedTuple):
    source: str
    target: str
    kind: str
    options: List[str]
    device: str  # major:minor


def parse_mountinfo(text: str) -> List[Mount]:
    mounts = []
    for fields in filter(None, map(fields_of, text.split("\n"))):
        kind, source = fields[fields.index("-", 6) + 1 :][:2]
        mounts.append(Mount(source, fields[4], kind, f"{fields[5]},{fields[-1]}".split(","), fields[2]))
    return mounts


def read_mounts() -> List[Mount]:
    return parse_mountinfo(read_text("/proc/self/mountinfo") or "")


def mount_holding(path: str) -> Optional[Mount]:
    above = [mount for mount in read_mounts() if is_within(os.path.realpath(path), mount.target)]
    return max(reversed(above), key=lambda mount: len(mount.target), default=None)


def refuse_unmounted(path: str, awaited: Optional[str] = None) -> None:
    """awaited is a mount point that the role nvme is about to fill."""
    os.path.exists(os.path.join(path, "."))  # Sets off an automount.
    mounted = {awaited, *(mount.target for mount in read_mounts() if mount.kind != "autofs")}
    for entry in read_fstab():
        target = os.path.realpath(entry.target)
        if entry.is_mount and target != "/" and target not in mounted and is_within(os.path.realpath(path), target):
            raise Refusal(
                f"{path} belongs on {entry.target}, which is in fstab but not mounted. Put the drive back, mount it "
                "and run again. If it is gone for good, take its lines out of /etc/fstab."
            )


def outlasts_a_reboot(path: str) -> bool:
    mount, real = mount_holding(path), os.path.realpath(path)
    at_boot = {"/", *(os.path.realpath(e.target) for e in read_fstab() if e.is_mount and e.starts_at_boot)}
    return mount is not None and mount.target in at_boot and mount.kind != "tmpfs" and not is_within(real, "/tmp")


def room_at(path: str) -> Room:
    """The filesystem that holds this path, or will."""
    folder = os.path.realpath(path)
    while not os.path.exists(folder):
        folder = os.path.dirname(folder)
    usage, device, mount = os.statvfs(folder), os.stat(folder).st_dev, mount_holding(folder)
    return Room(device, mount.target if mount else "/", mount.kind if mount else None, usage.f_bavail * usage.f_frsize)


def bytes_under(folder: str) -> int:
    """In whole blocks, as files take them, and once for a file with several names."""
    paths = (os.path.join(parent, name) for parent, folders, names in os.walk(folder) for name in folders + names)
    sizes = {(status.st_dev, status.st_ino): status.st_size for status in map(os.lstat, paths)}
    return sum(-(-size // BLOCK_BYTES) * BLOCK_BYTES for size in sizes.values())

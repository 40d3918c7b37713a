"""Where the data folder goes, and how much room a path has."""

import os
import re
from typing import Any, Dict, List, NamedTuple, Sequence

from ._changes import read_text
from ._errors import Refusal

DEFAULT_DATA_DIR = "/var/lib/jetson"
_LINUX_FILESYSTEMS = ("ext4", "ext3", "xfs", "btrfs", "f2fs")
_SYSTEM_MOUNTS = re.compile(r"/($|(boot|etc|home|root|tmp|usr|var)(/|$))")


class Mount(NamedTuple):
    source: str
    target: str
    kind: str
    options: List[str]


def parse_mounts(text: str) -> List[Mount]:
    """fstab and /proc/mounts share this format."""
    mounts = []
    for line in text.splitlines():
        fields = [re.sub(r"\\([0-7]{3})", lambda code: chr(int(code.group(1), 8)), field) for field in line.split()]
        if len(fields) >= 3 and not fields[0].startswith("#") and fields[1].startswith("/"):
            mounts.append(Mount(fields[0], os.path.normpath(fields[1]), fields[2], "".join(fields[3:4]).split(",")))
    return mounts


def persistent_nvme_mounts(mounted: Sequence[Mount], fstab: Sequence[Mount]) -> List[str]:
    at_boot = {mount.target for mount in fstab if "noauto" not in mount.options}
    return sorted(
        mount.target
        for mount in mounted
        if mount.source.startswith("/dev/nvme")
        and mount.kind in _LINUX_FILESYSTEMS
        and mount.target in at_boot
        and not {"ro", "noexec"} & set(mount.options)
        and not _SYSTEM_MOUNTS.match(mount.target)
    )


def _tables() -> List[List[Mount]]:
    return [parse_mounts(read_text(path) or "") for path in ("/proc/self/mounts", "/etc/fstab")]


def default_data_dir() -> str:
    # A mount that only its owner may enter would hide the environment from other users.
    drives = [target for target in persistent_nvme_mounts(*_tables()) if os.stat(target).st_mode & 0o001]
    return os.path.join(drives[0], "jetson") if drives else DEFAULT_DATA_DIR


def refuse_unmounted(path: str) -> None:
    mounted, fstab = _tables()
    for target in {mount.target for mount in fstab}:
        real = os.path.realpath(target)
        if f"{os.path.realpath(path)}/".startswith(f"{real}/") and real not in {mount.target for mount in mounted}:
            raise Refusal(f"{path} belongs on {target}, which is in fstab but not mounted. Mount it and run again.")


def room_at(path: str) -> Dict[str, Any]:
    """The filesystem that holds this path, or will, and the bytes that an ordinary user may still write."""
    folder = os.path.realpath(path)
    while not os.path.exists(folder):
        folder = os.path.dirname(folder)
    usage, device = os.statvfs(folder), os.stat(folder).st_dev
    while folder != "/" and os.stat(os.path.dirname(folder)).st_dev == device:
        folder = os.path.dirname(folder)
    return {"device": device, "mount": folder, "free": usage.f_bavail * usage.f_frsize}


def bytes_under(folder: str) -> int:
    return sum(os.lstat(os.path.join(parent, name)).st_size for parent, _, names in os.walk(folder) for name in names)

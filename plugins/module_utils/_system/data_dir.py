"""Where the data folder goes when the user names none."""

import os
import re
from typing import List, Optional, Sequence

from .filesystems import LINUX_FILESYSTEMS, Mount, read_mounts
from .fstab import Entry, read_fstab

DEFAULT_DATA_DIR = "/var/lib/jetson"
DEFAULT_MOUNT = "/mnt/nvme"
_SYSTEM_MOUNTS = re.compile(r"/($|(boot|etc|home|root|tmp|usr|var)(/|$))")


def unfit_for_data(entry: Entry) -> Optional[str]:
    """Why the mount of this fstab line cannot hold the data folder."""
    options = [option for option in entry.options if option in ("ro", "noexec")]
    if {"user", "users"} & set(entry.options) and "exec" not in entry.options:
        options.append("user, which implies noexec")
    if options:
        return f"fstab mounts it with {options[0]}"
    return "it holds a folder of the system" if not entry.is_ours and _SYSTEM_MOUNTS.match(entry.target) else None


def data_drives(mounted: Sequence[Mount], fstab: Sequence[Entry], nvme_mount: str) -> List[str]:
    """The mount points that could hold the data folder, best first, with those whose drive is missing."""
    by_target = {mount.target: mount for mount in mounted}

    def is_data_drive(entry: Entry) -> bool:
        mount = by_target.get(entry.target)
        if not (entry.is_mount and entry.starts_at_boot) or unfit_for_data(entry):
            return False
        if entry.is_ours:
            return True
        kinds = (*LINUX_FILESYSTEMS, "auto", "")
        if (mount or entry).kind not in kinds or (mount and {"ro", "noexec"} & set(mount.options)):
            return False
        return entry.target == nvme_mount or bool(re.match(r"/dev/(disk/by-id/)?nvme", (mount or entry).source))

    drives = filter(is_data_drive, fstab)
    return [drive.target for drive in sorted(drives, key=lambda d: (d.target != nvme_mount, not d.is_ours, d.target))]


def is_open_to_all(mount_point: str) -> bool:
    """A mount that only its owner may enter would hide the environment from other users."""
    return not os.path.ismount(mount_point) or bool(os.stat(mount_point).st_mode & 0o001)


def data_dir_on(mount_point: str) -> str:
    return os.path.join(mount_point, "jetson")


def default_data_dir(nvme_mount: str = DEFAULT_MOUNT) -> str:
    fstab = [entry._replace(target=os.path.realpath(entry.target)) for entry in read_fstab() if entry.is_mount]
    drives = list(filter(is_open_to_all, data_drives(read_mounts(), fstab, os.path.realpath(nvme_mount))))
    return data_dir_on(drives[0]) if drives else DEFAULT_DATA_DIR

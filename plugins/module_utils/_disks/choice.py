"""Which device becomes the volume, and whether it is formatted: pure functions of the disks' description."""

import re
from typing import List, NamedTuple, Optional, Sequence, Tuple

from .._base.errors import Refusal
from .._base.units import MIB
from .._system.filesystems import LINUX_FILESYSTEMS
from .disks import Device, Disk, Machine, is_named_by, system_role

# The filesystem's label, and the partition's name once it is formatted.
OUR_NAME = "edgeml-jetson"
PENDING_NAME = "edgeml-jetson-pending"
SMALLEST_BYTES = 16 * MIB
_KINDS = {
    "crypto_LUKS": "a LUKS encrypted volume",
    "LVM2_member": "an LVM physical volume",
    "linux_raid_member": "a RAID member",
    "ntfs": "an NTFS filesystem",
    "vfat": "a FAT filesystem",
    "exfat": "an exFAT filesystem",
    "swap": "a swap area",
}


class Choice(NamedTuple):
    disk: Disk
    device: Device
    action: str  # format, erase or adopt

    def is_named_by(self, spec: str) -> bool:
        """Whether this names the chosen device, or a partition of it."""
        covered = self.disk.devices if self.device is self.disk.whole else [self.device]
        return any(is_named_by(spec, device) for device in covered)


def is_nvme(path: str) -> bool:
    return bool(re.fullmatch(r"/dev/nvme\d+n\d+", path))


def _summary(disk: Disk) -> str:
    return f"{disk.path} ({disk.whole.size / 1e9:,.1f} GB, serial number {disk.serial or 'unknown'})"


def find_target(machine: Machine, path: str) -> Optional[Tuple[Disk, Device]]:
    """The disk, and the part of it that was named. None where auto finds no drive."""
    if path == "auto":
        spare = [d for d in machine.disks if is_nvme(d.path) and d.whole.size and not system_role(d, machine)]
        if len(spare) > 1:
            raise Refusal(
                f"There are several NVMe drives: {', '.join(map(_summary, spare))}. Name one in jetson_nvme_device, "
                "best by its link in /dev/disk/by-id, since these numbers can change at a boot."
            )
        return (spare[0], spare[0].whole) if spare else None
    for disk in machine.disks:
        for device in disk.devices:
            if device.path == path:
                return disk, device
    raise Refusal(f"{path} is no disk or partition of this board. Correct jetson_nvme_device.")


def _is_ours(device: Device) -> bool:
    return OUR_NAME in (device.name, device.contents.label) and device.contents.kind != "swap"


def _is_usable(device: Device) -> bool:
    contents = device.contents
    return bool(contents.kind in LINUX_FILESYSTEMS and contents.uuid and (device.mounts or contents.free is not None))


def _held(device: Device) -> str:
    kind, table = device.contents.kind, device.contents.table
    if kind in LINUX_FILESYSTEMS and not _is_usable(device):
        return f"a filesystem ({kind}) that this kernel lacks, that spans drives or that must be mounted by hand first"
    if kind:
        return f"a Linux filesystem ({kind})" if kind in LINUX_FILESYSTEMS else _KINDS.get(kind, f"data of type {kind}")
    if table:
        return f"a partition table ({table}) with no partition that can be seen"
    return "nothing" if device.contents.is_blank else "unknown data"


def _found(disk: Disk, named: Device) -> str:
    parts = disk.partitions if named is disk.whole else []
    if not parts or named.contents.kind:
        return _held(named)
    listing = "; ".join(f"{part.path} with {_held(part)}" for part in parts[:8])
    return f"several partitions: {listing}" if len(parts) > 1 else listing


def _use(device: Device) -> Optional[str]:
    if device.mounts:
        return f"{device.path} is mounted at {device.mounts[0]}"
    if device.is_swap:
        return f"{device.path} is active swap"
    return f"{device.path} is held by {', '.join(device.holders)}" if device.holders else None


def _reference(device: Device, machine: Machine) -> Optional[str]:
    tables = {"/etc/fstab": [e.source for e in machine.fstab if not e.is_ours], "/etc/crypttab": machine.crypttab}
    for file, specs in tables.items():
        for spec in specs:
            if is_named_by(spec, device):
                return f"{file} names {device.path} as {spec}, and a line for a volume that is gone stops the next boot"
    return None


def _refuse_if_claimed(devices: Sequence[Device], machine: Machine, verb: str) -> None:
    claims = [*map(_use, devices), *(_reference(device, machine) for device in devices)]
    claims += [f"the kernel says that {device.path} is in use" for device in devices if device.is_busy]
    for claim in filter(None, claims):
        raise Refusal(f"Nothing is {verb}: {claim}. Release it or take out that line, and run again.")


def _refuse_untouchable(disk: Disk, named: Device, machine: Machine) -> None:
    role = system_role(disk, machine)
    if role:
        raise Refusal(
            f"{named.path} is part of the system and is never formatted, erased or adopted: {role}. "
            "Name another drive in jetson_nvme_device, or leave it unset."
        )
    if disk.read_problem or disk.is_read_only:
        problem = f"cannot be read ({disk.read_problem})" if disk.read_problem else "is read-only"
        raise Refusal(f"{disk.path} {problem}. Check the drive, or name another in jetson_nvme_device.")
    if named.size < SMALLEST_BYTES:
        raise Refusal(f"{named.path} has {named.size} bytes, less than 16 MiB. Correct jetson_nvme_device.")


def _how_to_give_up(disk: Disk, ours: Device) -> str:
    """Without a serial number nothing is erased here, so it must be left blank."""
    is_shared = len(disk.partitions) > 1
    place = ours.path if is_shared else disk.path
    commands = [f"wipefs --all --force {place}" if disk.serial else f"shred --iterations=0 --zero {place}"]
    if not is_shared:
        commands.append(f"blockdev --rereadpt {disk.path}")
    elif ours.name:
        commands.append(f"sfdisk --no-reread --no-tell-kernel --part-label {disk.path} {ours.number} data")
    advice = f"run '{' && '.join(commands)}'"
    advice += " (sfdisk is in the package fdisk)" if is_shared and ours.name else ""
    advice += f". Name {place} in jetson_nvme_device" if is_shared else ""
    return advice + (f". Then set jetson_nvme_erase to {disk.serial}" if disk.serial else "")


def _our_volume(disk: Disk, scope: Sequence[Device]) -> Optional[Device]:
    ours = [device for device in scope if _is_ours(device)]
    if len(ours) > 1:
        raise Refusal(f"{disk.path} has several volumes of this collection. Name one in jetson_nvme_device.")
    if ours and (disk.table_problem or not _is_usable(ours[0])):
        harm = f"its partition table {disk.table_problem}" if disk.table_problem else "no filesystem can be read on it"
        raise Refusal(
            f"{ours[0].path} is a damaged volume of this collection: {harm}. It is never formatted again, since its "
            f"files may be saved: try e2fsck or gdisk. To give them up, take its lines out of /etc/fstab, and as root "
            f"{_how_to_give_up(disk, ours[0])}."
        )
    return ours[0] if ours else None


def _adoptable(disk: Disk, scope: List[Device], machine: Machine, mount: str) -> Optional[Device]:
    """The only filesystem, or among several partitions the one that fstab mounts."""
    if len(scope) > 1:
        targets = [(d, e.target) for d in scope for e in machine.fstab if e.is_mount and is_named_by(e.source, d)]
        listed = {device.path for device, target in targets if target == mount} or {d.path for d, _ in targets}
        scope = [device for device in scope if device.path in listed]
    return scope[0] if len(scope) == 1 and _is_usable(scope[0]) and not disk.table_problem else None


def _erasure(disk: Disk, named: Device, machine: Machine, erase: str) -> Choice:
    if erase != disk.serial:
        actual = f"the serial number {disk.serial}" if disk.serial else "no serial number, so it cannot be erased here"
        raise Refusal(
            f"jetson_nvme_erase is {erase!r}, but {disk.path} has {actual}. Check that this is the drive you mean, "
            "then correct the variable, in quotes, or unset it."
        )
    _refuse_if_claimed(disk.devices, machine, "erased")
    if disk.table_problem and named is not disk.whole:
        raise Refusal(f"The partition table of {disk.path} {disk.table_problem}. Repair it, or name the whole disk.")
    return Choice(disk, named, "erase")


def choose_volume(disk: Disk, named: Device, machine: Machine, mount: str, erase: Optional[str]) -> Choice:
    _refuse_untouchable(disk, named, machine)
    scope = list(disk.partitions) if named is disk.whole and disk.partitions else [named]
    ours = _our_volume(disk, scope if named in scope else [named, *scope])
    if ours:
        return Choice(disk, ours, "adopt")
    if erase:
        return _erasure(disk, named, machine, erase)

    only = scope[0] if len(scope) == 1 and not disk.table_problem else None
    if only:
        resumes = only.name == PENDING_NAME and not (only.contents.kind or only.contents.table)
        if resumes or (only is named and only.contents.is_blank):
            _refuse_if_claimed([only], machine, "formatted")
            return Choice(disk, only, "format")
    adopted = _adoptable(disk, scope, machine, mount)
    if adopted:
        return Choice(disk, adopted, "adopt")
    found = f"a partition table that {disk.table_problem}" if disk.table_problem else _found(disk, named)
    wipe = f"set jetson_nvme_erase to its serial number, {disk.serial}" if disk.serial else "fill it with zeros"
    raise Refusal(
        f"{named.path} is left alone, because it holds {found}. Name another drive or one partition in "
        f"jetson_nvme_device. To lose what is on it, {wipe}."
    )

"""A description of a board's disks, and which of them belong to the system."""

import re
from typing import List, NamedTuple, Optional, Sequence

from .._system.filesystems import Mount
from .._system.fstab import Entry

SYSTEM_MOUNTS = ("/", "/boot", "/boot/efi")
RESERVED_NAMES = re.compile(r"/dev/(mtdblock\d+|mmcblk\d+(boot\d+|rpmb)|z?ram\d+)$")
_L4T_PARTITIONS = re.compile(
    r"(APP(_b|_ENC.*)?|[AB]_(kernel|kernel-dtb|reserved_on_user|cpu-bootloader)|esp(_alt)?|UDA|RECROOTFS"
    r"|(kernel|recovery)(-dtb)?(_b|_alt)?|cpu-bootloader(_b)?|TBC|RP1|EBT|WB0|BPF|TOS|LNX|EKS)$"
)
_LINK_TAGS = {"by-uuid": "UUID", "by-label": "LABEL", "by-partuuid": "PARTUUID", "by-partlabel": "PARTLABEL"}


class Contents(NamedTuple):
    kind: Optional[str] = None  # The signature, as blkid names it.
    uuid: Optional[str] = None
    label: Optional[str] = None
    table: Optional[str] = None
    is_blank: bool = False  # True only once samples were read and held nothing.
    free: Optional[int] = None  # For a filesystem that we can adopt.


class Device(NamedTuple):
    """A whole disk, or one partition."""

    path: str
    size: int
    contents: Contents = Contents()
    number: int = 0
    start: int = 0
    name: Optional[str] = None
    partuuid: Optional[str] = None
    is_known_to_kernel: bool = True
    spellings: Sequence[str] = ()  # The paths and numbers in the board's configuration that lead here.
    mounts: Sequence[str] = ()
    is_swap: bool = False
    holders: Sequence[str] = ()
    is_busy: bool = False


class Disk(NamedTuple):
    whole: Device
    partitions: Sequence[Device] = ()
    serial: Optional[str] = None
    is_read_only: bool = False
    takes_partitions: bool = True
    built_on: Sequence[str] = ()  # Every device below this one, for dm and md.
    table_problem: Optional[str] = None
    read_problem: Optional[str] = None

    @property
    def path(self) -> str:
        return self.whole.path

    @property
    def devices(self) -> List[Device]:
        return [self.whole, *self.partitions]


class Machine(NamedTuple):
    disks: Sequence[Disk]
    fstab: Sequence[Entry] = ()
    crypttab: Sequence[str] = ()  # The devices that it names.
    roots: Sequence[str] = ()  # The values of root= on the kernel's command line.
    mounted: Sequence[Mount] = ()


def is_named_by(spec: str, device: Device) -> bool:
    """Whether a device, as fstab or the kernel's command line writes it, is this one."""
    if spec == device.path or spec in device.spellings:
        return True
    link = re.match(r"/dev/disk/(by-\w+)/(.+)", spec)
    if link:
        tag = _LINK_TAGS.get(link.group(1), "")
        value = re.sub(r"\\x([0-9a-f]{2})", lambda code: chr(int(code.group(1), 16)), link.group(2))
    else:
        tag, _, value = spec.partition("=")
    value = re.sub(r"/PARTNROFF=.*", "", value.strip("\"'"))
    tags = {
        "UUID": device.contents.uuid,
        "LABEL": device.contents.label,
        "PARTUUID": device.partuuid,
        "PARTLABEL": device.name,
    }
    return bool(value) and (tags.get(tag) or "").lower() == value.lower()


def _own_system_role(disk: Disk, machine: Machine) -> Optional[str]:
    for device in disk.devices:
        listed = [entry.target for entry in machine.fstab if is_named_by(entry.source, device)]
        for target in SYSTEM_MOUNTS:
            if target in (*device.mounts, *listed):
                return f"{device.path} holds {target}"
    for device in disk.devices:
        for root in machine.roots:
            if is_named_by(root, device):
                return f"the kernel's command line names {device.path} with root={root}"
    names = [device.name for device in disk.partitions if _L4T_PARTITIONS.match(device.name or "")]
    return f"it has L4T's boot partitions ({', '.join(map(str, names[:4]))})" if names else None


def _carries(lower: Disk, upper: Disk) -> bool:
    return any(device.path in upper.built_on for device in lower.devices)


def system_role(disk: Disk, machine: Machine) -> Optional[str]:
    """Why no part of this disk may be touched."""
    if RESERVED_NAMES.match(disk.path):
        return "it is memory or boot flash"
    stack = [disk, *(other for other in machine.disks if _carries(other, disk))]
    stack += [upper for upper in machine.disks if any(_carries(lower, upper) for lower in stack)]
    return next(filter(None, (_own_system_role(member, machine) for member in stack)), None)

"""Describes the disks from sysfs and from their own bytes, so that neither lsblk's version nor the locale matters."""

import errno
import os
import re
import stat
from typing import Callable, Dict, List, Optional, Sequence

from .._base.changes import read_text
from .._base.root import Root
from .._swap.scan import active_swap
from .._system.filesystems import read_mounts
from .._system.fstab import fields_of, read_fstab
from .contents import read_contents, signatures
from .disks import RESERVED_NAMES, Contents, Device, Disk, Machine
from .gpt import Slot, Table

SYSFS = "/sys/class/block"


def _attribute(name: str, attribute: str) -> str:
    return Root().text(f"{SYSFS}/{name}/{attribute}").strip("\0 \t\n")


def _listed(name: str, folder: str) -> List[str]:
    return [os.path.basename(path) for path in Root().glob(f"{SYSFS}/{name}/{folder}/*")]


def _node(name: str) -> str:
    return f"/dev/{name.replace('!', '/')}"


def partition_path(disk: str, number: int) -> str:
    return f"{disk}{'p' if disk[-1].isdigit() else ''}{number}"


def sector_bytes(disk: str) -> int:
    return int(_attribute(disk[len("/dev/") :].replace("/", "!"), "queue/logical_block_size") or 512)


def device_number(spec: str) -> Optional[str]:
    """major:minor of a node or a link to one, or as root= can give it."""
    if re.fullmatch(r"\d+:\d+", spec):
        return spec
    if re.fullmatch(r"(0x)?[0-9a-fA-F]{3,8}", spec):
        number = int(spec, 16)
    elif spec.startswith("/") and os.path.exists(spec) and stat.S_ISBLK(os.stat(spec).st_mode):
        number = os.stat(spec).st_rdev
    else:
        return None
    return f"{os.major(number)}:{os.minor(number)}"


def kernel_path(spec: str) -> Optional[str]:
    """The kernel's own name for a block device that is given by any of its links."""
    number = device_number(spec)
    return next((_node(name) for name in os.listdir(SYSFS) if _attribute(name, "dev") == number), None)


def _serial(name: str) -> Optional[str]:
    udev = read_text(f"/run/udev/data/b{_attribute(name, 'dev')}") or ""
    known = re.findall(r"^E:ID_SERIAL_SHORT=(.*)$", udev, re.MULTILINE)
    return _attribute(name, "device/serial") or _attribute(name, "serial") or "".join(known[:1]).strip() or None


def _below(name: str) -> List[str]:
    """A partition of an md array has no slaves of its own, so the array's count."""
    if _attribute(name, "partition"):
        name = os.path.basename(os.path.dirname(os.path.realpath(f"{SYSFS}/{name}")))
    return [found for slave in _listed(name, "slaves") for found in (_node(slave), *_below(slave))]


def _is_busy(path: str) -> bool:
    """The kernel's own verdict, which also knows of mounts that we cannot see."""
    try:
        os.close(os.open(path, os.O_RDONLY | os.O_EXCL))
    except OSError as error:
        return error.errno == errno.EBUSY
    return False


def _crypttab_devices() -> List[str]:
    """The encrypted device of each line, and those that hold its key or its header."""
    lines = [fields_of(line) for line in (read_text("/etc/crypttab") or "").split("\n")]
    words = [word for fields in lines for field in fields[1:] for word in re.sub("header=", "", field).split(",")]
    return [*words, *(piece for word in words for piece in word.split(":"))]


def _conflict(whole: Device) -> Optional[str]:
    """mdadm, for one, leaves the old table on a disk that it takes whole."""
    return f"conflicts with the disk's own signature, {whole.contents.kind}" if whole.contents.kind else None


class _Scanner:
    def __init__(self, machine: Machine, may_choose: Callable[[str], bool]) -> None:
        self.may_choose = may_choose
        specs = [*(entry.source for entry in machine.fstab), *machine.crypttab, *machine.roots]
        self.spellings = {spec: device_number(spec) for spec in specs}
        # btrfs reports a device number of its own.
        self.mounts = [(m.target, (m.device, device_number(m.source))) for m in machine.mounted]
        self.swap = [device_number(area.path) for area in active_swap()]

    def _mount_points(self, name: str) -> List[str]:
        members = [os.path.dirname(path) for path in Root().glob(f"/sys/fs/btrfs/*/devices/{name}")]
        numbers = {_attribute(other, "dev") for other in [name, *(n for group in members for n in os.listdir(group))]}
        return [target for target, sources in self.mounts if numbers & set(sources)]

    def device(self, name: str) -> Device:
        number = _attribute(name, "dev")
        label = re.findall(r"^PARTNAME=(.*)$", _attribute(name, "uevent"), re.MULTILINE)
        return Device(
            _node(name),
            size=int(_attribute(name, "size") or 0) * 512,
            number=int(_attribute(name, "partition") or 0),
            start=int(_attribute(name, "start") or 0) * 512,
            name=label[0] if label else None,
            spellings=[spec for spec, found in self.spellings.items() if found == number],
            mounts=self._mount_points(name),
            is_swap=number in self.swap,
            holders=[_node(holder) for holder in _listed(name, "holders")],
        )

    def _with_contents(self, device: Device, disk: str, closely: bool) -> Device:
        has_node = device.is_known_to_kernel and os.path.exists(device.path)
        path, start = (device.path, 0) if has_node else (disk, device.start)
        tags = signatures(path) if has_node else signatures(disk, "-O", str(start), "-S", str(device.size))
        return device._replace(
            contents=read_contents(path, start, device.size, tags, closely),
            partuuid=device.partuuid or tags.get("PART_ENTRY_UUID"),
            is_busy=closely and has_node and _is_busy(path),
        )

    def _with_table(self, disk: Disk) -> Disk:
        """The table on the disk counts: the kernel's copy may be older, or it may have none."""
        with open(disk.path, "rb", buffering=0) as file:
            table = Table(file.fileno(), sector_bytes(disk.path), disk.whole.size)
            primary, backup = table.slots(), table.slots(backup=True)
        contents = disk.whole.contents
        if primary is None and (backup is None or contents.kind or contents.table == "dos"):
            return disk._replace(table_problem=_conflict(disk.whole) if disk.partitions else None)
        slots: Sequence[Slot] = (backup or []) if primary is None else primary
        problem = "is damaged: only its backup copy can be read" if primary is None else None
        problem = _conflict(disk.whole) or ("conflicts with an MBR table" if contents.table == "dos" else problem)
        partitions: Dict[int, Device] = {device.number: device for device in disk.partitions}
        for slot in slots:
            absent = Device(partition_path(disk.path, slot.number), slot.size, is_known_to_kernel=False)
            known = partitions.get(slot.number)
            if known and (known.start, known.size) != (slot.start, slot.size):
                problem = problem or "differs from the one that the kernel has loaded"
            place = known or absent._replace(number=slot.number, start=slot.start)
            partitions[slot.number] = place._replace(name=slot.name, partuuid=slot.uuid)
        if set(partitions) - {slot.number for slot in slots}:
            problem = problem or "differs from the one that the kernel has loaded"
        whole = disk.whole._replace(contents=Contents(contents.kind, contents.uuid, contents.label, "gpt"))
        return disk._replace(whole=whole, partitions=[partitions[n] for n in sorted(partitions)], table_problem=problem)

    def disk(self, name: str) -> Disk:
        children = [os.path.basename(os.path.dirname(path)) for path in Root().glob(f"{SYSFS}/{name}/*/partition")]
        below = _below(name)
        disk = Disk(
            self.device(name),
            sorted(map(self.device, children), key=lambda device: device.number),
            serial=_serial(name),
            is_read_only=_attribute(name, "ro") == "1",
            takes_partitions=not below and int(_attribute(name, "ext_range") or 1) > 1,
            built_on=below,
        )
        if RESERVED_NAMES.match(disk.path) or not disk.whole.size:
            return disk
        closely = any(self.may_choose(device.path) for device in disk.devices)
        try:
            disk = self._with_table(disk._replace(whole=self._with_contents(disk.whole, disk.path, closely)))
            return disk._replace(partitions=[self._with_contents(each, disk.path, closely) for each in disk.partitions])
        except OSError as error:
            return disk._replace(read_problem=error.strerror or str(error))


def scan_disks(may_choose: Callable[[str], bool]) -> Machine:
    words = (read_text("/proc/cmdline") or "").replace('"', "").split()
    roots = [word[len("root=") :] for word in words if word.startswith("root=")]
    fstab = [
        entry._replace(target=os.path.realpath(entry.target)) if entry.is_mount else entry for entry in read_fstab()
    ]
    machine = Machine([], fstab, _crypttab_devices(), roots, read_mounts())
    scanner = _Scanner(machine, may_choose)
    return machine._replace(disks=[scanner.disk(name) for name in sorted(os.listdir("/sys/block"))])

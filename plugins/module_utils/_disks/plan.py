"""Where the chosen volume is mounted, and what is left to do: pure, like the choice."""

import re
from typing import List, NamedTuple, Optional

from .._base.errors import Refusal
from .._system.data_dir import unfit_for_data
from .._system.fstab import Entry, public_source
from .choice import Choice
from .disks import Device, Machine, is_named_by

_EXT = ("ext2", "ext3", "ext4")


class VolumePlan(NamedTuple):
    choice: Choice
    mount: str
    line: Optional[Entry]  # The line that already mounts it.
    is_mounted: bool
    warnings: List[str]

    @property
    def unfit_for_data(self) -> Optional[str]:
        return unfit_for_data(self.line) if self.line else None


def _line_for(device: Device, machine: Machine, mount: str) -> Optional[Entry]:
    lines = [entry for entry in machine.fstab if entry.is_mount and is_named_by(entry.source, device)]
    lines.sort(key=lambda entry: (not entry.starts_at_boot, entry.target != mount, bool(unfit_for_data(entry))))
    if lines and not lines[0].starts_at_boot:
        raise Refusal(
            f"/etc/fstab has {device.path} at {lines[0].target} with noauto, so it would be missing after a reboot. "
            "Replace noauto with nofail in that line, and run again."
        )
    return lines[0] if lines else None


def _renaming_command(*twins: Device) -> str:
    """tune2fs insists on a check first, which a mounted filesystem cannot have."""
    idle = next((twin.path for twin in twins if not twin.mounts and twin.contents.kind in _EXT), None)
    return f": as root, run 'e2fsck -fp {idle}; tune2fs -U random {idle}'" if idle else " while it is not mounted"


def _refuse_twin(device: Device, machine: Machine) -> None:
    for disk in machine.disks:
        for other in disk.devices:
            same_bytes = other.path == device.path or other.holders or set(other.mounts) & set(device.mounts)
            if other.contents.uuid == device.contents.uuid and not same_bytes:
                raise Refusal(
                    f"{device.path} and {other.path} have the same UUID, as clones do, so a boot could mount either. "
                    f"Remove one, or give one a new UUID{_renaming_command(device, other)}."
                )


def _refuse_taken(mount: str, choice: Choice, machine: Machine) -> None:
    other_place = "or set jetson_nvme_mount to another folder"
    if re.match(r"/($|(boot|dev|etc|proc|run|sys|tmp)(/|$))", mount):
        raise Refusal(f"{mount} belongs to the system. Set jetson_nvme_mount to a folder such as /mnt/nvme.")
    for entry in machine.fstab:
        if entry.is_mount and entry.target == mount and not choice.is_named_by(entry.source):
            raise Refusal(
                f"/etc/fstab has another volume at {mount}: {public_source(entry.source)}. If that drive is gone for "
                f"good, take its lines out of /etc/fstab. Otherwise put it back, {other_place}."
            )


def plan_mount(choice: Choice, machine: Machine, mount: str) -> VolumePlan:
    """A volume that fstab already has stays where it is: links and services lead there."""
    device, warnings = choice.device, []
    line = _line_for(device, machine, mount) if choice.action == "adopt" else None
    if line is None:
        _refuse_taken(mount, choice, machine)
    if choice.action == "adopt" and not (line and line.target in device.mounts):
        _refuse_twin(device, machine)
    place = line.target if line else mount
    for other in machine.mounted:
        if other.target == place and place not in device.mounts and other.kind != "autofs":
            raise Refusal(
                f"{public_source(other.source)} is mounted at {place}. "
                "Unmount it, or set jetson_nvme_mount to another folder."
            )
    if line and line.is_ours and place != mount:
        warnings.append(f"{device.path} stays at {place}, where it was set up; it is not moved to {mount}.")
    if line and "nofail" not in line.options:
        warnings.append(
            f"Your line for {place} in /etc/fstab lacks nofail, so the board will not finish booting without that "
            "drive. Add nofail,x-systemd.device-timeout=30s to its options."
        )
    return VolumePlan(choice, place, line, place in device.mounts, warnings)

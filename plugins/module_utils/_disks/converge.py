"""Brings one volume to be formatted, in fstab and mounted."""

import os
from typing import List, Optional

from .._base.changes import Changes
from .._base.errors import Refusal, last_lines
from .._base.guarded_paths import for_a_child, holding_folder, refuse_planted_link, remove_if_empty
from .._base.names import native
from .._base.typed import TypedDict
from .._process.tools import require_tool, try_tool
from .._system.filesystems import read_mounts, refuse_unmounted, room_at
from .._system.fstab import our_line, read_fstab, set_line, storage_lock
from .._system.systemd import reload_units
from .choice import choose_volume, find_target, is_nvme
from .contents import signatures
from .partitioning import await_node, prepare_volume, volume_path
from .plan import VolumePlan, plan_mount
from .scan import kernel_path, scan_disks

NO_DRIVE = "There is no NVMe drive besides the system disk, so none is set up."
# Of a new ext4, what is left beside the inode tables, the journal and root's reserve.
_USABLE_SHARE = 0.9
_OPTIONS = ["defaults", "noatime", "x-systemd.device-timeout=30s"]


class VolumeResult(TypedDict, total=False):
    device: str
    serial: Optional[str]
    action: str
    filesystem: str
    uuid: Optional[str]
    mount: str
    mounted: bool
    free_bytes: Optional[int]
    # In place of all those, where there is no drive:
    skipped: bool
    msg: str


def _kernel_path(device: str) -> str:
    if device.lower() == "auto":
        return "auto"
    spelled = os.path.normpath(os.path.join("/dev", native(device)))
    path = kernel_path(spelled)
    if path is None:
        found = "is not a block device" if os.path.exists(spelled) else "does not exist"
        raise Refusal(
            f"{spelled} {found}. Check that the drive is in, or correct jetson_nvme_device: lsblk lists them."
        )
    return path


def _refuse_hiding(mount: str) -> None:
    refuse_unmounted(mount, awaited=mount)
    ancestor = mount
    while not os.path.lexists(ancestor):
        ancestor = os.path.dirname(ancestor)
    if not os.path.isdir(ancestor):
        raise Refusal(f"{ancestor} is not a folder. Set jetson_nvme_mount to another place.")
    if ancestor == mount and not os.path.ismount(mount) and os.listdir(mount):
        raise Refusal(
            f"{mount} already has files ({', '.join(sorted(os.listdir(mount))[:3])}), which the mount would hide. "
            "Move them away, or set jetson_nvme_mount to another folder."
        )


def plan_volume(device: str, mount: str, erase: Optional[str]) -> Optional[VolumePlan]:
    """Every refusal, and no write. None where auto finds no drive."""
    if not os.path.isabs(mount):
        raise Refusal(f"The mount point is {mount!r}. Give a folder's absolute path.")
    refuse_planted_link(native(mount))
    path, mount = _kernel_path(device.strip()), os.path.realpath(native(mount))
    machine = scan_disks(is_nvme if path == "auto" else path.__eq__)
    target = find_target(machine, path)
    if target is None:
        refuse_unmounted(mount)
        return None
    plan = plan_mount(choose_volume(*target, machine, mount, (erase or "").strip() or None), machine, mount)
    if not plan.is_mounted:
        for entry in read_fstab():
            if entry.is_mount and os.path.realpath(entry.target) == plan.mount:
                refuse_planted_link(entry.target)
        _refuse_hiding(plan.mount)
    return plan


def describe(plan: VolumePlan) -> VolumeResult:
    device, formats = plan.choice.device, plan.choice.action != "adopt"
    free = int(device.size * _USABLE_SHARE) if formats else device.contents.free
    return {
        "device": volume_path(plan.choice),
        "serial": plan.choice.disk.serial,
        "action": plan.choice.action,
        "filesystem": "ext4" if formats else device.contents.kind or "",
        "uuid": None if formats else device.contents.uuid,
        "mount": plan.mount,
        "mounted": plan.is_mounted,
        "free_bytes": room_at(device.mounts[0]).free if device.mounts else free,
    }


def _missing_folders(path: str) -> List[str]:
    """Deepest first."""
    return [] if os.path.exists(path) else [path, *_missing_folders(os.path.dirname(path))]


def _mount(device: str, mount: str, filesystem: str, options: List[str]) -> None:
    reload_units()  # A unit left from a line that was taken out would unmount it again.
    made = _missing_folders(mount)
    with holding_folder(mount, create=True) as point:
        target = ["--no-canonicalize", for_a_child(point.held)] if point.exposed_at else [mount]
        attempt = try_tool("mount", "--types", filesystem, "--options", ",".join(options), "--source", device, *target)
    # With nofail, mount can fail without a word.
    if attempt.status or mount not in [found.target for found in read_mounts()]:
        for folder in made:
            remove_if_empty(folder)
        raise Refusal(
            f"{device} could not be mounted, so fstab is not changed. {last_lines(attempt.output, 3)}\n"
            "See dmesg, check the filesystem with fsck, and run again."
        )


def _converge(plan: VolumePlan, changes: Changes) -> VolumeResult:
    choice, result = plan.choice, describe(plan)
    if choice.action != "adopt" and not changes.check_mode:
        for tool in ("wipefs", "mkfs.ext4"):
            require_tool(tool)
    if choice.action == "erase":
        set_line(lambda entry: choice.is_named_by(entry.source), None, changes)
    prepare_volume(choice, changes)
    if not changes.check_mode and (choice.action != "adopt" or not plan.is_mounted):
        await_node(result["device"])
        result["uuid"] = signatures(result["device"])["FS_UUID_ENC"]

    if not plan.is_mounted and changes.begin(
        f"mount {result['device']} at {plan.mount}", plan.mount, "mounted", "not mounted"
    ):
        _mount(result["device"], plan.mount, result["filesystem"], plan.line.options if plan.line else _OPTIONS)
        result.update({"mounted": True, "free_bytes": room_at(plan.mount).free})
    if plan.line is None:
        line = our_line(f"UUID={result['uuid'] or '(new)'}", plan.mount, result["filesystem"], _OPTIONS)
        set_line(lambda entry: entry.target == plan.mount, line, changes)
    return result


def ensure_volume(device: Optional[str], mount: str, erase: Optional[str], changes: Changes) -> VolumeResult:
    if not (device and device.strip()):
        return {"skipped": True, "msg": "No device is named, so no disk is touched."}
    with storage_lock():
        plan = plan_volume(device, mount, erase)
        if plan is None:
            changes.warnings.append(NO_DRIVE)
            return {"skipped": True, "msg": NO_DRIVE}
        changes.warnings += plan.warnings
        return _converge(plan, changes)

"""Takes back what the steps nvme, swap, cuda, magma, jtop and power have done."""

import glob
import os
import pwd
import re
from typing import List

from .._apt.hold import converge_holds
from .._apt.install import clear_inbox
from .._base.changes import CODE, Changes, write_atomically
from .._base.root import Root
from .._model.removal import Removal
from .._power import clocks, desktop, fan, mode
from .._process.account import GPU_GROUPS
from .._process.tools import run_tool
from .._swap.converge import ensure_swap
from .._swap.plan import SwapWish
from .._swap.scan import our_swap_files, real_place
from .._swap.zram import restore_zram
from .._system import jtop, ledger
from .._system.cuda import ENVIRONMENT_FILE, LOADER_FILE
from .._system.filesystems import refuse_unmounted
from .._system.fstab import FSTAB, read_fstab
from .._system.groups import remove_group, remove_members
from .._system.magma import OUR_FOLDER, SHELTER, USUAL_PLACE, linked_magma
from .._system.shell import MANAGED, PROFILE_PREFIX, remove_profile
from .._system.systemd import drop_in_path, unit_for_path
from .ownership import SKELETON
from .sweeping import remove_empty, remove_folder

_OF_MAGMA = re.compile(r"lib/(libmagma[^/]*|pkgconfig/magma\.pc)|include/([^/]*\.h|magma[^/]*)")
_UNIT_FOLDERS = [
    f"{top}/systemd/{kind}" for top in ("/etc", "/lib", "/usr/lib", "/usr/local/lib") for kind in ("system", "user")
]
_JTOPS_CHOICES = "/usr/local/jtop"


def warn_of_units(paths: List[str], changes: Changes) -> None:
    folders = [*_UNIT_FOLDERS, *(f"{glob.escape(user.pw_dir)}/.config/systemd/user" for user in pwd.getpwall())]
    found = (glob.glob(f"{folder}/{name}") for folder in folders for name in ("*.service", "*.service.d/*.conf"))
    for file in sorted({os.path.realpath(file) for files in found for file in files}):
        named = re.search(rf"({'|'.join(map(re.escape, paths))})(?![\w.-])", Root().text(file))
        if named:
            changes.warnings.append(
                f"{file} names {named.group()}, and may no longer start. Correct or disable that unit."
            )


def leave_drive(_: Removal, changes: Changes) -> None:
    for entry in (entry for entry in read_fstab() if entry.is_ours and entry.is_mount):
        changes.left[entry.target] = "the drive stays mounted, with its files"
        changes.left[FSTAB] = "it keeps the drive's line"


def remove_swap(_: Removal, changes: Changes) -> None:
    """zram comes back first, to take what the file held."""
    restore_zram(changes)
    owners_lines = [real_place(entry.source) for entry in read_fstab() if entry.kind == "swap" and not entry.is_ours]
    for path in dict.fromkeys(our_swap_files()):
        refuse_unmounted(path)
        if path in owners_lines:
            for kept in filter(os.path.exists, (path, drop_in_path(unit_for_path(path, "swap")))):
                changes.left[kept] = f"a line of your own in {FSTAB} names {path}"
        elif path not in changes.gone:
            ensure_swap(path, SwapWish(size=0), changes)


def remove_cuda(removal: Removal, changes: Changes) -> None:
    converge_holds(False, removal.apt_lock_timeout, changes)
    clear_inbox(changes)
    if os.path.exists(LOADER_FILE) and changes.begin("refresh the library cache"):
        write_atomically(LOADER_FILE, MANAGED)  # It goes last, so that a second try still finds work.
        run_tool("ldconfig")
    changes.write(LOADER_FILE, None)
    remove_profile(f"{PROFILE_PREFIX}cuda.sh", changes)
    for group in GPU_GROUPS:
        remove_members(group, changes)
    if os.path.exists(ENVIRONMENT_FILE):
        warn_of_units([ENVIRONMENT_FILE], changes)
        if not ledger.recall(ledger.WHOLE):
            why = "an earlier release did not note which it added, or its record is lost"
            changes.left[f"members of {' and '.join(GPU_GROUPS)}, and apt packages such as the CUDA toolkit"] = why
    changes.write(ENVIRONMENT_FILE, None)
    remove_empty(changes, os.path.dirname(ENVIRONMENT_FILE))


def remove_magma(removal: Removal, changes: Changes) -> None:
    for home in [*(os.path.join(data, "magma") for data in removal.data_folders), SHELTER]:
        for name in sorted(filter(OUR_FOLDER.fullmatch, os.listdir(home) if os.path.isdir(home) else [])):
            remove_folder(os.path.join(home, name), _OF_MAGMA.fullmatch, changes)
    if linked_magma() in changes.left:
        changes.left[USUAL_PLACE] = f"it leads to {linked_magma()}"
    elif linked_magma() and changes.begin_removal(USUAL_PLACE):
        os.unlink(USUAL_PLACE)
    remove_empty(changes, SHELTER)


def remove_jtop(_: Removal, changes: Changes) -> None:
    service, was_ours = jtop.SERVICE, os.path.isdir(jtop.HOME)
    if MANAGED in Root().text(service.path):
        if changes.begin(f"stop and disable {service.name}"):
            run_tool("systemctl", "disable", "--now", service.name)
        service.write(None, changes)
    ledger.forget(f"enabled {service.name}", changes)
    for path in (path for path in jtop.PROGRAMS if MANAGED in Root().text(path)):
        changes.write(path, None, kind=CODE)
    if was_ours and os.path.isdir(_JTOPS_CHOICES) and not jtop.owners_own():
        remove_folder(_JTOPS_CHOICES, lambda _: False, changes)
    remove_folder(
        jtop.HOME, lambda path: SKELETON.fullmatch(path) or path == "seal" or path.startswith("lib/"), changes
    )
    if jtop.owners_own():
        remove_members(jtop.GROUP, changes)
    else:
        remove_group(jtop.GROUP, changes)


def remove_power(_: Removal, changes: Changes) -> None:
    desktop.restore_desktop(changes)
    fan.converge_fan(fan.ORIGINAL, changes)
    clocks.converge_clocks(False, changes)
    mode.restore_mode(changes)

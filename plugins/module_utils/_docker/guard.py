"""Keeps Docker from starting afresh on the system disk while its drive is missing, and in the middle of a switch."""

import os
import re
from typing import Dict, List, Sequence

from .._base.changes import Changes, read_text
from .._base.errors import Refusal
from .._base.names import is_within
from .._facts.docker import USUAL_ROOT
from .._system.filesystems import read_mounts, refuse_unmounted, room_at
from .._system.shell import MANAGED
from .._system.systemd import drop_in_path, reload_units
from .config import USUAL_STORE, store_folder
from .daemon import CONTAINERD, SERVICE
from .journal import SWITCHING, path_of


def _settings(folders: Sequence[str]) -> str:
    """The first has the drive mounted, but only while fstab has its line. The second holds without."""
    lines = [f"AssertPathExists=!{path_of(SWITCHING)}"]
    for mount in sorted({room_at(folder).mount.replace("%", "%%") for folder in folders} - {"/"}):
        quoted = re.sub(r'(["\\])', r"\\\1", mount)
        lines += [f'RequiresMountsFor="{quoted}"', f"AssertPathIsMountPoint={mount}"]
    return MANAGED + "".join(f"{line}\n" for line in ["[Unit]", *lines])


def drop_ins(root: str, store: str) -> Dict[str, str]:
    return {drop_in_path(SERVICE.name): _settings([root, store]), drop_in_path(CONTAINERD.name): _settings([store])}


def write_guard(root: str, store: str, changes: Changes) -> None:
    before = len(changes.made)
    for path, text in drop_ins(root, store).items():
        changes.write(path, text)
    if len(changes.made) > before and not changes.check_mode:
        reload_units()


def is_guarded(root: str, store: str) -> bool:
    return all(read_text(path) == text for path, text in drop_ins(root, store).items())


def stale_links(root: str) -> Dict[str, str]:
    """Those that a move has left, and whose drive is now mounted elsewhere, with where they should lead."""
    meant = {USUAL_ROOT: root, USUAL_STORE: store_folder()}
    return {
        link: to
        for link, to in meant.items()
        if os.path.islink(link) and not os.path.exists(link) and os.path.isdir(to)
    }


def guarded_mounts() -> List[str]:
    lines = re.findall(r"^AssertPathIsMountPoint=(.*)$", read_text(drop_in_path(SERVICE.name)) or "", re.MULTILINE)
    return [line.replace("%%", "%") for line in lines]


def refuse_missing_drive(folder: str) -> None:
    refuse_unmounted(folder)
    for mount in set(guarded_mounts()) - {each.target for each in read_mounts()}:
        if is_within(os.path.realpath(folder), mount):
            raise Refusal(
                f"Docker's data is in {folder}, and nothing is mounted at {mount}. Put the drive back, mount it and "
                "run again. If it is gone for good, docs/docker.md says how to start afresh."
            )

"""The data folders: what a run that was cut off left there, and what is in them once our files are gone."""

import glob
import os
import re
from typing import List

from .._base.changes import Changes
from .._base.errors import Refusal
from .._builder.folder import build_folders
from .._environment.record import LINK_FOLDER, read_record
from .._model.removal import Removal
from .._system.data_dir import DEFAULT_DATA_DIR, data_dir_on, default_data_dir
from .._system.filesystems import mount_holding
from .._system.magma import linked_magma
from .._system.staging import PARTS
from .sweeping import remove_empty, remove_folder

_SUBFOLDERS = ("envs", "staging", "builds/.environments", "builds", "magma")
_OF_A_BUILD = re.compile(
    r"(source|magma|objects|out|tmp|programs)/.*|(order|status)\.json|build\.log|runner\.py|lock|ballast|program(\.cpp)?"
    r"|make\.inc|install\.sh|\.jetson-[^/]*"
)


def data_folders(named: List[str], environments: List[str], nvme_mount: str) -> List[str]:
    """The one in use comes first."""
    linked = [path for path in environments if os.path.dirname(path) == LINK_FOLDER]
    stored = [*map(os.path.realpath, linked), *(read_record(path).get("storage", "") for path in linked)]
    parents = map(os.path.dirname, [*stored, linked_magma() or ""])
    others = [os.path.dirname(parent) for parent in parents if os.path.basename(parent) in ("envs", "magma")]
    return list(dict.fromkeys(map(os.path.realpath, [*named, default_data_dir(nvme_mount), *others, DEFAULT_DATA_DIR])))


def remove_work(removal: Removal, changes: Changes) -> None:
    """Unfinished builds, and files in transit."""
    for data in removal.data_folders:
        for build in build_folders(os.path.join(data, "builds")).values():
            if build.status()["state"] == "running":
                stop = f"sudo kill {build.runner_pid()}"
                raise Refusal(f"A build is running in {build.path}. Let it finish, or stop it with '{stop}'.")
            if re.search(r"-[0-9a-f]{12}$", build.path):
                remove_folder(build.environment, lambda _: True, changes)
                remove_folder(build.path, _OF_A_BUILD.fullmatch, changes)
        staging = os.path.join(data, "staging")
        for folder in sorted(glob.glob(f"{glob.escape(staging)}/*") + glob.glob(f"{glob.escape(staging)}/.*")):
            remove_folder(folder, lambda path: path.split("/")[0] in PARTS, changes)


def _is_our_choice(data: str) -> bool:
    """One that the owner named may have been there before."""
    mount = mount_holding(data)
    return data == os.path.realpath(DEFAULT_DATA_DIR) or bool(mount and data == data_dir_on(mount.target))


def tidy_data_folders(removal: Removal, is_whole: bool, changes: Changes) -> None:
    for data in filter(os.path.isdir, removal.data_folders):
        subfolders = [os.path.join(data, name) for name in _SUBFOLDERS]
        folders = [*subfolders, *[data] * _is_our_choice(data)]
        remove_empty(changes, *folders)
        if not is_whole:
            continue
        if not _is_our_choice(data):
            changes.left[data] = "it is the data folder that you named"
        for folder in filter(os.path.isdir, folders):
            for path in {os.path.join(folder, name) for name in os.listdir(folder)} - {*subfolders, *changes.gone}:
                is_venv = os.path.exists(os.path.join(path, "pyvenv.cfg"))
                why = (
                    "it is an environment that the collection does not manage"
                    if is_venv
                    else "it is not the collection's"
                )
                changes.left.setdefault(path, why)

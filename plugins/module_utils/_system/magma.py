"""Our MAGMA on a board: where only root can write, and linked from the usual place unless the user's own is there."""

import contextlib
import os
import re
from typing import List, Optional

from .._base.changes import ABSENT, PRESENT, RECORD, Changes
from .._base.errors import Refusal
from .._base.guarded_paths import exposed_at, holding_folder, make_link, remove_entry
from .._formats.archives import members, unpack_tree
from .._formats.wheel_size import megabytes
from .._model.places import Need
from .._model.plan import Magma
from .._process.account import Account
from .data_dir import DEFAULT_DATA_DIR
from .filesystems import refuse_unmounted, room_at
from .staging import Staging

USUAL_PLACE = "/usr/local/magma"
SHELTER = "/var/lib/edgeml-jetson-magma"  # For a data folder that a user can write.
OUR_FOLDER = re.compile(r"magma-[0-9a-f]{12}")


def linked_magma() -> Optional[str]:
    target = os.readlink(USUAL_PLACE) if os.path.islink(USUAL_PLACE) else ""
    return target if OUR_FOLDER.fullmatch(os.path.basename(target)) else None


def _whole_magmas(parent: str) -> List[str]:
    names = filter(OUR_FOLDER.fullmatch, os.listdir(parent) if os.path.isdir(parent) else [])
    needed = ("lib/libmagma.so", "include/magma_v2.h")
    whole = (name for name in names if all(os.path.exists(os.path.join(parent, name, file)) for file in needed))
    return sorted(name for name in whole if not exposed_at(os.path.join(parent, name, "lib")))


def magma_home(data_dir: str) -> str:
    """Root's programs load it too. Like the environment, it is not brought back to the system disk unasked."""
    linked = linked_magma()
    stays = [os.path.dirname(linked)] if linked and data_dir == DEFAULT_DATA_DIR and os.path.isdir(linked) else []
    return next((home for home in [*stays, os.path.join(data_dir, "magma")] if not exposed_at(home)), SHELTER)


def installed_magmas(data_dir: str) -> List[str]:
    """The names of their folders, which say what they were built from and for."""
    return _whole_magmas(magma_home(data_dir))


def _link(folder: str, changes: Changes) -> None:
    if os.path.lexists(USUAL_PLACE) and not linked_magma():
        changes.warnings.append(f"{USUAL_PLACE} is yours and stays as it is. The collection's MAGMA is in {folder}.")
    elif linked_magma() != folder and changes.begin(
        f"point {USUAL_PLACE} at {folder}", USUAL_PLACE, folder, linked_magma() or ABSENT
    ):
        make_link(folder, USUAL_PLACE)


def _unpack(archive: str, folder: str) -> None:
    needed, room = sum(member.size for member in members(archive)), room_at(folder)
    if needed > room.free:
        raise Refusal(
            f"Too little space on {room.mount}: MAGMA needs {megabytes(needed)} and {megabytes(room.free)} is "
            "free. Free some space, or set jetson_data_dir to a folder that only root can write, on a larger drive."
        )
    with holding_folder(os.path.dirname(folder), create=True) as home:
        if home.exposed_at:
            raise Refusal(f"Root is not alone in writing to {home.exposed_at}. Give it to root, and run again.")
        unpack_tree(archive, home.entry(os.path.basename(folder)))
    os.sync()


def _remove_others(home: str, folder: str, changes: Changes) -> None:
    with contextlib.suppress(FileNotFoundError), holding_folder(home) as parent:
        for name in sorted(filter(OUR_FOLDER.fullmatch, os.listdir(parent.held))):
            old = os.path.join(parent.real, name)
            if old != os.path.realpath(folder) and changes.begin_removal(old):
                remove_entry(parent, name)


def converge_magma(wanted: Magma, is_sent: bool, changes: Changes) -> Optional[Need]:
    """Where the archive is needed and not yet sent, this only says where to send it."""
    name, data_dir = os.path.basename(wanted.folder), wanted.data_dir
    folder, staging = os.path.join(magma_home(data_dir), name), Staging(os.path.join(data_dir, "staging", "magma"))
    if name not in installed_magmas(data_dir):
        if not changes.check_mode:
            refuse_unmounted(data_dir)
            if not is_sent:
                login = Account(wanted.login)
                return Need([wanted.file], staging.inbox, staging.open(login, login))
        if changes.begin(f"install MAGMA in {folder}", folder, PRESENT, ABSENT):
            with staging.for_root(wanted.file) as archive:
                _unpack(archive, folder)
            staging.close()
    elif os.path.exists(staging.folder) and changes.begin_removal(staging.folder, RECORD):
        staging.close()  # A run was cut off just after it had unpacked.
    _link(folder, changes)
    for home in dict.fromkeys([os.path.dirname(folder), os.path.join(data_dir, "magma")]):
        _remove_others(home, folder, changes)
    return None

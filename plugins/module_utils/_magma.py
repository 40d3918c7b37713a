"""Our MAGMA on a board: in the data folder, and linked from the usual place unless the user's own is there."""

import os
import re
import shutil
from typing import Any, Dict, List

from ._account import Account
from ._archives import unpack_tree
from ._changes import Changes
from ._filesystems import refuse_unmounted
from ._staging import Staging

USUAL_PLACE = "/usr/local/magma"
_OUR_FOLDER = re.compile(r"magma-[0-9a-f]{12}")


def installed_magmas(data_dir: str) -> List[str]:
    """The names of their folders, which say what they were built from and for."""
    parent = os.path.join(data_dir, "magma")
    names = filter(_OUR_FOLDER.fullmatch, os.listdir(parent) if os.path.isdir(parent) else [])
    needed = ("lib/libmagma.so", "include/magma_v2.h")
    return sorted(name for name in names if all(os.path.exists(os.path.join(parent, name, file)) for file in needed))


def _link(folder: str, changes: Changes) -> None:
    target = os.readlink(USUAL_PLACE) if os.path.islink(USUAL_PLACE) else ""
    if os.path.lexists(USUAL_PLACE) and not _OUR_FOLDER.fullmatch(os.path.basename(target)):
        changes.warnings.append(f"{USUAL_PLACE} is yours and stays as it is. The collection's MAGMA is in {folder}.")
    elif target != folder and changes.begin(f"point {USUAL_PLACE} at {folder}"):
        if target:
            os.unlink(USUAL_PLACE)
        os.symlink(folder, USUAL_PLACE)


def converge_magma(wanted: Dict[str, Any], is_sent: bool, changes: Changes) -> Dict[str, Any]:
    """Where the archive is needed and not yet sent, this only says where to send it."""
    folder, data_dir = wanted["folder"], wanted["data_dir"]
    staging = Staging(os.path.join(data_dir, "staging", "magma"))
    if os.path.basename(folder) not in installed_magmas(data_dir) and changes.begin(f"install MAGMA in {folder}"):
        refuse_unmounted(folder)
        if not is_sent:
            login = Account(wanted["login"])
            return {"pending": True, "inbox": staging.inbox, "staged": staging.open(login, login)}
        unpack_tree(staging.checked(wanted["file"]), folder)
        os.sync()
        staging.close()
    _link(folder, changes)
    for name in installed_magmas(data_dir):
        old = os.path.join(os.path.dirname(folder), name)
        if old != folder and changes.begin(f"remove {old}"):
            shutil.rmtree(old)
    return {"pending": False}

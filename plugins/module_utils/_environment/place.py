"""Where an environment's files lie."""

import glob
import itertools
import os
import re
import shlex
from typing import Iterator

from .._base.changes import read_text
from .._system.data_dir import DEFAULT_DATA_DIR
from .record import LINK_FOLDER, read_record
from .venv import owner_of


def _numbered(path: str) -> Iterator[str]:
    return itertools.chain([path], (f"{path}-{number}" for number in itertools.count(2)))


def _was_made_for(path: str, folder: str) -> bool:
    name = os.path.basename(path)
    if os.path.basename(folder) == name:
        return os.path.lexists(folder)
    if not (re.fullmatch(rf"{re.escape(name)}-\d+", os.path.basename(folder)) and os.path.isdir(folder)):
        return False
    with owner_of(folder).acting():
        return bool(re.search(rf"{re.escape(path)}(?![\w-])", read_text(os.path.join(folder, "bin", "activate")) or ""))


def storage_for(path: str, data_dir: str) -> str:
    """Where the files of the environment at this path lie, or will. They outlive their link, as in a reflash."""
    if os.path.lexists(path) or os.path.dirname(path) != LINK_FOLDER:
        return os.path.realpath(path)
    name = os.path.basename(path)
    # Someone who moves the link away means to keep what it points to.
    taken = {os.path.realpath(link) for link in glob.glob(f"{LINK_FOLDER}/*")}
    places = [read_record(path).get("storage", "")]
    for parent in (data_dir, DEFAULT_DATA_DIR):
        folders = glob.glob(glob.escape(os.path.join(parent, "envs", name)) + "*")
        places += sorted(folders, key=lambda folder: os.lstat(folder).st_mtime, reverse=True)
    left = (place for place in places if os.path.realpath(place) not in taken and _was_made_for(path, place))
    free = (place for place in _numbered(os.path.join(data_dir, "envs", name)) if not os.path.lexists(place))
    return next(itertools.chain(left, free))


def how_to_move_away(path: str, storage: str) -> str:
    """Moving a link would leave the files where the next environment goes."""
    is_linked = os.path.dirname(path) == LINK_FOLDER and os.path.basename(os.path.dirname(storage)) == "envs"
    moved = storage if is_linked else path
    aside = next(place for place in _numbered(f"{moved}.old") if not os.path.lexists(place))
    command = f"sudo mv {shlex.quote(moved)} {shlex.quote(aside)}"
    command += f" && sudo rm {shlex.quote(path)}" if is_linked and os.path.islink(path) else ""
    return f"Set jetson_pytorch_venv to another path, or move this one away and run again: {command}"

"""Deletes our files from a folder, one by one, so that whatever else is in it stays."""

import contextlib
import os
import stat
from typing import Callable, List, NamedTuple

from .._base.changes import Changes
from .._base.guarded_paths import holding_folder, remove_if_empty
from .._base.names import first_of

IsOurs = Callable[[str], object]  # Takes a path within the folder.
_MOST_NAMED = 3


class Swept(NamedTuple):
    ours: List[str]
    others: List[str]


def sweep(folder: str, is_ours: IsOurs, deletes: bool) -> Swept:
    """With the folders that are then empty. It goes by descriptors and follows no link."""
    swept = Swept([], [])
    with contextlib.suppress(FileNotFoundError, NotADirectoryError), holding_folder(folder) as held:
        top = held.entry(".")
        for parent, folders, files, descriptor in os.fwalk(top, topdown=False):
            for name in [*folders, *files]:
                path = os.path.relpath(os.path.join(parent, name), top)
                if stat.S_ISDIR(os.stat(name, dir_fd=descriptor, follow_symlinks=False).st_mode):
                    if deletes:
                        with contextlib.suppress(OSError):
                            os.rmdir(name, dir_fd=descriptor)
                elif is_ours(path):
                    swept.ours.append(path)
                    if deletes:
                        os.unlink(name, dir_fd=descriptor)
                else:
                    swept.others.append(path)
    return swept


def some_of(names: List[str]) -> str:
    return first_of(sorted(names), _MOST_NAMED)


def remove_folder(folder: str, is_ours: IsOurs, changes: Changes) -> None:
    if os.path.islink(folder) or not os.path.isdir(folder):
        return
    ours, others = sweep(folder, is_ours, deletes=False)
    if others:
        changes.left[folder] = f"it has files of yours: {some_of(others)}"
        deletes = bool(ours) and changes.begin(f"remove the collection's files from {folder}")
    else:
        deletes = changes.begin_removal(folder)
    if deletes:
        sweep(folder, is_ours, deletes)
        remove_if_empty(folder)


def remove_empty(changes: Changes, *folders: str) -> None:
    """Each before those that it lies in."""
    for folder in [] if changes.check_mode else folders:
        remove_if_empty(folder)

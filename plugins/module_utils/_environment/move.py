"""Moves an environment that is a link into a data folder to another data folder.

Two links of root's beside the environment's own say how far a move has come: one to a copy that is not in use yet,
and one to an original that no longer is.
"""

import itertools
import os
import stat
from typing import Dict, Optional, Tuple

from .._base.changes import Changes, read_text, sync_folder, write_atomically
from .._base.errors import Refusal, last_lines
from .._base.guarded_paths import holding_folder, remove_if_empty, remove_users_folder
from .._base.hashes import file_sha256
from .._process import probes
from .._process.account import Account
from .._process.child import run_command, run_probe
from .._process.tools import require_tool


def _side_link(path: str, role: str) -> str:
    return os.path.join(os.path.dirname(path), f".{os.path.basename(path)}.{role}")


def unfinished_copy(destination: str) -> str:
    return f"{destination}.unfinished"


def _manifest(folder: str) -> Dict[str, Tuple[int, Optional[str]]]:
    found = {}
    for parent, folders, files in os.walk(folder):
        for path in (os.path.join(parent, name) for name in folders + files):
            status, content = os.lstat(path), None
            if stat.S_ISLNK(status.st_mode):
                content = os.readlink(path)
            elif stat.S_ISREG(status.st_mode):
                with open(path, "rb") as file:  # What counts is on the drive, not in the cache.
                    os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
                content = file_sha256(path)
            found[os.path.relpath(path, folder)] = (status.st_mode & ~(stat.S_ISUID | stat.S_ISGID), content)
    return found


def _copy_and_check(original: str, copy: str, account: Account) -> None:
    """With the user's rights, since both trees are theirs to change meanwhile."""
    account.take_over(original)
    account.make_folder(copy)
    copied = run_command([require_tool("cp"), "--archive", "--no-target-directory", original, copy], account)
    if copied.status:
        raise Refusal(f"{account.name} could not copy it:\n{last_lines(copied.output)}\nPut that right and run again.")
    os.sync()
    with account.acting():
        differing = sorted(name for name, _ in _manifest(original).items() ^ _manifest(copy).items())
    if differing:
        raise Refusal(
            f"The copy's {differing[0]} differs from the original. Stop what writes there, or check the drive."
        )
    tried = run_probe(os.path.join(copy, "bin", "python"), probes.python_version, account=account)
    if tried.answer is None:
        raise Refusal(f"{account.name} cannot run the copy's Python ({tried.problem}). Check the drive's permissions.")


def _repoint_scripts(copy: str, original: str, path: str) -> None:
    """A pip that was run from the original's real folder wrote that folder into its scripts."""
    for entry in os.scandir(os.path.join(copy, "bin")):
        if entry.is_file(follow_symlinks=False) and entry.stat().st_size < 1 << 16 and os.access(entry.path, os.R_OK):
            text = read_text(entry.path) or ""
            if text.startswith("#!") and f"{original}/bin/" in text:
                write_atomically(entry.path, text.replace(f"{original}/bin/", f"{path}/bin/"))


def _real_folder(path: str) -> Optional[str]:
    if not os.path.isdir(path):
        return None
    with holding_folder(path) as folder:
        return folder.real


def _rename(path: str, new_path: str) -> None:
    """Within one folder."""
    with holding_folder(os.path.dirname(path)) as folder:
        os.rename(folder.entry(os.path.basename(path)), folder.entry(os.path.basename(new_path)))
        sync_folder(folder.held)


def finish_earlier_move(path: str, changes: Changes) -> None:
    for link in (_side_link(path, "copy"), _side_link(path, "original")):
        if not os.path.islink(link):
            continue
        spare, in_use = _real_folder(link), _real_folder(path)
        if changes.begin(f"clear up after moving {path}", f"the move of {path}", "finished", "cut off"):
            if spare and in_use and spare != in_use:
                remove_users_folder(spare)
                remove_if_empty(os.path.dirname(spare))
            remove_users_folder(link)


def move_environment(path: str, destination: str, account: Account, changes: Changes) -> None:
    original, copy = _real_folder(path), unfinished_copy(destination)
    if original is None or os.path.dirname(original) == _real_folder(os.path.dirname(destination)):
        return
    there, here = os.path.dirname(destination), os.path.dirname(original)
    if not changes.begin(f"move the files of {path} to {there}", f"the files of {path}", f"in {there}", f"in {here}"):
        return
    remove_users_folder(copy)
    try:
        _copy_and_check(original, copy, account)
    except Refusal as refusal:
        remove_users_folder(copy)
        raise Refusal(f"{path} was not moved, and works as before. {refusal}") from None
    with account.acting():
        _repoint_scripts(copy, original, path)

    # A drive from another board may hold an environment of the same name.
    names = itertools.chain([destination], (f"{destination}-{number}" for number in itertools.count(2)))
    final = next(name for name in names if not os.path.lexists(name))
    with holding_folder(os.path.dirname(path)) as links:
        for role, target in (("copy", final), ("original", original)):
            os.symlink(target, links.entry(os.path.basename(_side_link(path, role))))
    _rename(copy, final)
    os.sync()
    _rename(_side_link(path, "copy"), path)
    finish_earlier_move(path, Changes(check_mode=False))  # It is part of the move that has been listed.

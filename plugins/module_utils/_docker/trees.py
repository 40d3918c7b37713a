"""Copies one of Docker's folders, and proves the copy.

Deleted files are devices and attributes there, so a copy that drops either still runs, with those files back in it.
"""

import hashlib
import os
import stat
from typing import Any, Dict, Iterator, List, Optional, Tuple

from .._base.errors import Refusal
from .._process.tools import run_tool, try_tool

STORE_NAME = "containerd-store"  # In Docker's folder, and moved by itself.
_NOT_ITS_OWN = ("lost+found", STORE_NAME)
_BLOCK_BYTES = 1 << 20


def names_in(folder: str) -> List[str]:
    return sorted(set(os.listdir(folder)) - set(_NOT_ITS_OWN)) if os.path.isdir(folder) else []


def left_out_of(folder: str) -> List[str]:
    """What a copy of the folder would lack."""
    paths = [os.path.join(folder, name) for name in _NOT_ITS_OWN]
    return [path for path in paths if os.path.isdir(path) and not os.path.islink(path) and os.listdir(path)]


def size_of(folder: str) -> int:
    paths = [os.path.join(folder, name) for name in names_in(folder)]
    said = (
        try_tool("du", "--summarize", "--total", "--one-file-system", "--block-size=1", *paths).output if paths else "0"
    )
    return int(said.splitlines()[-1].split()[0])


def _entries(folder: str) -> Iterator[Tuple[str, os.stat_result]]:
    waiting = names_in(folder)
    while waiting:
        name = waiting.pop()
        status = os.lstat(os.path.join(folder, name))
        yield name, status
        if stat.S_ISDIR(status.st_mode):
            waiting += [os.path.join(name, each) for each in sorted(os.listdir(os.path.join(folder, name)))]


def mark_of(folder: str) -> str:
    """It differs once anything in the folder has changed."""
    digest = hashlib.sha256()
    for name, status in _entries(folder):
        digest.update(b"%s\0%d %d\0" % (os.fsencode(name), status.st_ctime_ns, status.st_size))
    return digest.hexdigest()


def copy(source: str, target: str) -> None:
    status = os.stat(source)
    os.makedirs(target, exist_ok=True)
    os.chown(target, status.st_uid, status.st_gid)
    os.chmod(target, stat.S_IMODE(status.st_mode))
    paths = [os.path.join(source, name) for name in names_in(source)]
    if paths:
        run_tool("cp", "--archive", "--one-file-system", f"--target-directory={target}", *paths)
    os.sync()


def empty(folder: str) -> None:
    paths = [os.path.join(folder, name) for name in names_in(folder)]
    if paths:
        run_tool("rm", "--recursive", "--force", "--one-file-system", *paths)


def _traits(folder: str) -> Iterator[Tuple[str, Dict[str, Any]]]:
    first_names: Dict[int, str] = {}
    for name, status in _entries(folder):
        path, mode = os.path.join(folder, name), status.st_mode
        has_twin = status.st_nlink > 1 and not stat.S_ISDIR(mode)
        keys = os.listxattr(path, follow_symlinks=False)
        traits = {
            "kind or mode": (mode, status.st_rdev),
            "owner": (status.st_uid, status.st_gid),
            "size or time": (status.st_size, int(status.st_mtime)) if stat.S_ISREG(mode) else None,
            "destination": os.readlink(path) if stat.S_ISLNK(mode) else None,
            "attributes": {key: os.getxattr(path, key, follow_symlinks=False) for key in keys},
            "hard links": first_names.setdefault(status.st_ino, name) if has_twin else name,
        }
        yield name, traits


def _holds_the_same(original: str, copied: str) -> bool:
    with open(original, "rb") as one, open(copied, "rb") as other:
        os.posix_fadvise(other.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)  # So that it is the drive that is read.
        while True:
            block = one.read(_BLOCK_BYTES)
            if block != other.read(_BLOCK_BYTES):
                return False
            if not block:
                return True


def difference(source: str, target: str) -> Optional[str]:
    copies = _traits(target)
    for name, traits in _traits(source):
        copied_name, copied = next(copies, ("", {}))
        if copied_name != name:
            return f"{name} is missing, or something else is in its place"
        for trait in (trait for trait in traits if traits[trait] != copied[trait]):
            return f"{name} differs in its {trait}"
        is_file = traits["size or time"] is not None and traits["hard links"] == name
        if is_file and not _holds_the_same(os.path.join(source, name), os.path.join(target, name)):
            return f"{name} differs in its contents"
    return next((f"{name} is only in the copy" for name, _ in copies), None)


def require_same(source: str, target: str) -> None:
    found = difference(source, target)
    if found:
        raise Refusal(f"The copy in {target} is not the same as {source}: {found}. Check the drive, and run again.")

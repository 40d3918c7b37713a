"""Tar and zip archives of source code or of a built library, read alike on the controller and on a board."""

import functools
import lzma
import os
import posixpath
import shutil
import stat
import tarfile
import time
import zipfile
import zlib
from typing import Any, Callable, Iterator, List, NamedTuple, Optional, Tuple

from .._base.errors import Refusal
from .._base.names import native

MAX_MEMBERS = 500_000
MAX_UNPACKED_BYTES = 16 << 30
ARCHIVE_ERRORS = (tarfile.TarError, zipfile.BadZipFile, lzma.LZMAError, zlib.error, EOFError)
_EARLIEST_TIME = 315619200  # A wheel cannot hold a file from before 1980.


class Member(NamedTuple):
    name: str
    size: int
    is_executable: bool
    time: float
    link: Optional[str]
    open: Callable[[], Any]


def _tar_members(path: str) -> Iterator[Member]:
    with tarfile.open(path) as archive:
        for each in archive:
            if each.isfile() or each.islnk() or each.issym():
                link, reader = each.linkname if each.issym() else None, functools.partial(archive.extractfile, each)
                yield Member(each.name, each.size, bool(each.mode & 0o100), each.mtime, link, reader)


def _zip_members(path: str) -> Iterator[Member]:
    with zipfile.ZipFile(path) as archive:
        for each in archive.infolist():
            mode, reader = each.external_attr >> 16, functools.partial(archive.open, each)
            link = os.fsdecode(reader().read(4096)) if stat.S_ISLNK(mode) else None
            if not each.filename.endswith("/") and not each.filename.startswith("__MACOSX/"):
                yield Member(native(each.filename), each.file_size, bool(mode & 0o100), 0, link, reader)


def members(path: str) -> Iterator[Member]:
    """Its files and links. Each can be opened only until the next is asked for."""
    with open(path, "rb") as file:
        is_zip = file.read(4) == b"PK\3\4"
    size = 0
    for count, member in enumerate(_zip_members(path) if is_zip else _tar_members(path)):
        name, size = posixpath.normpath(member.name), size + member.size
        if name.startswith("/") or name.split("/")[0] == "..":
            raise Refusal(f"its {member.name[:200]!r} would land outside the build's folder")
        if count >= MAX_MEMBERS or size > MAX_UNPACKED_BYTES:
            raise Refusal(f"it is over the limit of {MAX_UNPACKED_BYTES:,} bytes or {MAX_MEMBERS:,} files")
        yield member._replace(name=name)


def top_folder(names: List[str]) -> str:
    """The one folder that holds everything, with its slash; else nothing."""
    tops = {name.partition("/")[:2] for name in names}
    return "".join(tops.pop()) if len(tops) == 1 and "/" in names[0] else ""


def unpack_tree(archive: str, folder: str) -> None:
    """Links are made last, and never inside one another, so that nothing is written through one."""
    unfinished, now = f"{folder}.unfinished", time.time()
    shutil.rmtree(unfinished, ignore_errors=True)
    os.makedirs(unfinished)
    names: List[str] = []
    links: List[Tuple[str, str]] = []
    for member in members(archive):
        path = os.path.join(unfinished, member.name)
        names.append(member.name)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        if member.link is not None:
            links.append((member.link, path))
            continue
        with open(path, "wb") as file:
            shutil.copyfileobj(member.open(), file)
        os.chmod(path, 0o755 if member.is_executable else 0o644)
        # make compares these, and a board with no clock battery can be years behind.
        os.utime(path, (now, max(min(member.time, now), _EARLIEST_TIME)))
    for destination, path in links:
        if not os.path.lexists(path):
            os.symlink(destination, path)
    shutil.rmtree(folder, ignore_errors=True)
    os.rename(os.path.join(unfinished, top_folder(names)).rstrip("/"), folder)
    shutil.rmtree(unfinished, ignore_errors=True)

"""The archive of the interpreter that Ansible gets where a board's own is too old."""

import ast
import dataclasses
import lzma
import os
import posixpath
import tarfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...module_utils._base.errors import Refusal
from ...module_utils._base.hashes import file_sha256
from ...module_utils._formats.elf import HEADER_BYTES, machine_of
from . import values
from .contents import FileContents
from .files import FILE_KEYS, File, parse_file

VARIABLE = "jetson_bootstrap_python"
EXECUTABLE = "python/bin/python3"
MAX_BYTES = 1 << 30
MAX_MEMBERS = 50_000
DEFAULT_MACHINE = "aarch64"
DEFAULT = {
    "url": "https://github.com/astral-sh/python-build-standalone/releases/download/20260814/"
    "cpython-3.12.14%2B20260814-aarch64-unknown-linux-gnu-install_only_stripped.tar.gz",
    "sha256": "2d8e17dfd732102cfeb18e0e1fa6769b24caa034e159981129590fe409c7157a",
}
_BLOCK_BYTES = 4096


def _from_text(value: str) -> Any:
    """An address, a path, or a mapping that an INI file or -e has left as text."""
    word = values.text(VARIABLE, value) or ""
    if not word.startswith("{"):
        return word and {"url" if "://" in word else "path": word}
    try:
        return ast.literal_eval(word)
    except (ValueError, SyntaxError, TypeError, RecursionError):
        raise Refusal(f"{VARIABLE} looks like a mapping, but is not one. Quote each key and value.") from None


def chosen_archive(value: Any, search_folders: Sequence[str] = ()) -> File:
    """Its sha256 is None only for a file that the controller lacks."""
    value = _from_text(value) if isinstance(value, str) else value
    given = DEFAULT if value in (None, "", {}) else values.mapping(VARIABLE, value, FILE_KEYS - {"index"})
    if not any(given.get(key) for key in ("url", "urls", "path")):
        raise Refusal(f"{VARIABLE} does not say where the archive is. Give url and sha256, or path.")
    file = parse_file(VARIABLE, given, search_folders)
    if file.urls and not file.sha256:
        raise Refusal(f"{VARIABLE} needs a sha256 beside its url, because root runs what is in that archive.")
    is_here = file.path and os.path.isfile(file.path) and os.path.getsize(file.path) <= MAX_BYTES
    sha256 = file.sha256 or (file_sha256(str(file.path)) if is_here else None)
    return dataclasses.replace(file, sha256=sha256, variable=VARIABLE)


def _is_inside(path: str) -> bool:
    return posixpath.normpath(path).split("/")[0] == "python"


def _check_member(member: tarfile.TarInfo, links: set[str]) -> None:
    parts = member.name.split("/")
    if parts[0] != "python" or {".", "..", ""} & set(parts):
        raise Refusal(f"it holds {member.name[:80]!r}, but everything must be in a folder named python")
    is_behind_a_link = any("/".join(parts[:count]) in links for count in range(1, len(parts) + 1))
    if is_behind_a_link or not (member.isfile() or member.isdir() or member.issym() or member.islnk()):
        raise Refusal(f"its {member.name[:80]!r} is a special file, or lies behind a link")
    target = posixpath.join(posixpath.dirname(member.name), member.linkname) if member.issym() else member.linkname
    # After a name, which may itself be a link, there is no telling where .. leads.
    turns_back = ".." in member.linkname.lstrip("./").split("/")
    if target and (member.issym() or member.islnk()) and (turns_back or not _is_inside(target)):
        raise Refusal(f"its link {member.name[:80]!r} leads out of the archive")


def _contents(archive: tarfile.TarFile) -> FileContents:
    size, links = 0, set[str]()
    for count, member in enumerate(archive, 1):
        size += member.size + _BLOCK_BYTES
        if size > MAX_BYTES or count > MAX_MEMBERS:
            raise Refusal(f"it unpacks to more than the limit of {MAX_BYTES:,} bytes or {MAX_MEMBERS:,} files")
        _check_member(member, links)
        links |= {member.name} if member.issym() else set()
    try:
        program = archive.extractfile(EXECUTABLE)
    except (KeyError, RecursionError):
        program = None
    if not (machine := program and machine_of(program.read(HEADER_BYTES))):
        raise Refusal(f"it has no Linux program at {EXECUTABLE}")
    return {"machine": machine, "unpacked_bytes": size}


def inspect_archive(path: Path) -> FileContents:
    try:
        with tarfile.open(path) as archive:
            return _contents(archive)
    except (tarfile.TarError, EOFError, zlib.error, lzma.LZMAError, OSError):
        raise Refusal("it is not a whole tar archive, plain or compressed with gzip, bzip2 or xz") from None


def refuse_for_torch(python: str | None) -> None:
    """It lacks JetPack's packages, and may be replaced by any run."""
    if python and "/edgeml-jetson-python" in python:
        raise Refusal("jetson_pytorch_python is the private interpreter, which is for Ansible alone. Unset it.")


def require_machine(file: File, built_for: str, machine: str | None) -> None:
    if built_for != machine:
        raise Refusal(
            f"The private interpreter {file.filename} is for {built_for}, but this board is {machine}. "
            f"Set {VARIABLE} to an archive for {machine}."
        )

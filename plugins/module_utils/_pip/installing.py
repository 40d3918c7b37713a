"""Shortens pip's install. Only the standard library is patched, so a pip that works otherwise just takes longer."""

import compileall
import contextlib
import functools
import os
import shutil
import zipfile
import zlib
from importlib.util import cache_from_source
from typing import Any, Dict, List, Set

from .._formats.unpacking import CHUNK_BYTES, member_name

_FILES_PER_COMPILER, _MOST_COMPILERS = 50, 6


def _is_sound(path: str, member: zipfile.ZipInfo) -> bool:
    """It may have lain on the card since an earlier run."""
    crc = 0
    with open(path, "rb") as file:
        for chunk in iter(lambda: file.read(CHUNK_BYTES), b""):
            crc = zlib.crc32(chunk, crc)
        return (crc, file.tell()) == (member.CRC, member.file_size)


def move_unpacked(folders: Dict[str, str]) -> None:
    usual_open: Any = zipfile.ZipFile.open
    usual_copy: Any = shutil.copyfileobj
    real_path = functools.lru_cache(None)(os.path.realpath)

    def open_member(wheel: zipfile.ZipFile, member: Any, *arguments: Any, **options: Any) -> Any:
        stream = usual_open(wheel, member, *arguments, **options)
        if isinstance(member, zipfile.ZipInfo) and wheel.filename:
            stream.origin = (wheel.filename, member)
        return stream

    def copy(source: Any, target: Any, *arguments: Any) -> None:
        wheel, member = getattr(source, "origin", ("", None))
        folder = folders.get(real_path(wheel))
        if member and folder:
            ready = os.path.join(folder, member_name(member.header_offset, member.CRC, member.file_size))
            with contextlib.suppress(OSError):
                if _is_sound(ready, member):
                    made = os.fstat(target.fileno())
                    os.chown(ready, -1, made.st_gid)
                    os.chmod(ready, made.st_mode)
                    os.replace(ready, target.name)
                    return
        usual_copy(source, target, *arguments)

    setattr(zipfile.ZipFile, "open", open_member)  # noqa: B010
    setattr(shutil, "copyfileobj", copy)  # noqa: B010


def compile_on_several_cores() -> None:
    """pip writes all of a wheel's files, and then asks for each one's bytecode."""
    usual_compile: Any = compileall.compile_file
    usual_copy: Any = shutil.copyfileobj
    written: List[str] = []
    compiled: Set[str] = set()

    def copy(source: Any, target: Any, *arguments: Any) -> None:
        usual_copy(source, target, *arguments)
        written.extend(filter(lambda name: name.endswith(".py"), [str(getattr(target, "name", ""))]))

    def start(paths: List[str]) -> int:
        child = os.fork()
        if not child:
            try:
                for path in paths:
                    usual_compile(path, force=True, quiet=2)
                os._exit(0)
            finally:
                os._exit(1)
        return child

    def compile_file(path: str, **options: Any) -> Any:
        count = min(len(written) // _FILES_PER_COMPILER, len(os.sched_getaffinity(0)), _MOST_COMPILERS)
        if count > 1:
            shares = [written[first::count] for first in range(count)]
            for child, share in zip([start(share) for share in shares], shares):
                compiled.update([] if os.waitpid(child, 0)[1] else share)
        written.clear()
        # compileall's own test of whether a file is done fails on a clock that is past 2038.
        return (path in compiled and os.path.exists(cache_from_source(path))) or usual_compile(path, **options)

    setattr(shutil, "copyfileobj", copy)  # noqa: B010
    setattr(compileall, "compile_file", compile_file)  # noqa: B010

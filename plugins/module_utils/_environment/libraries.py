"""Extra shared libraries, such as cuSPARSELt, kept inside one environment."""

import contextlib
import glob
import json
import os
import posixpath
import re
import shutil
import tarfile
from typing import IO, Dict, List, Sequence, Set, cast

from .._base.changes import Changes, read_text, write_atomically
from .venv import Environment

_CONTENTS = ".contents.json"
_OUR_FOLDER = re.compile(r"[0-9a-f]{64}(\.unfinished)?")


def is_shared_library(member: tarfile.TarInfo) -> bool:
    # A stub is for the linker; at run time it does nothing.
    named_so = re.fullmatch(r"lib[^/]*\.so(\.\d+)*", posixpath.basename(member.name))
    return bool(named_so) and "stubs" not in member.name.split("/") and (member.isfile() or member.issym())


def library_folder(environment: Environment, sha256: str) -> str:
    return os.path.join(environment.own_folder, "libraries", sha256)


def _sizes(folder: str) -> Dict[str, int]:
    return {name: os.path.getsize(os.path.join(folder, name)) for name in os.listdir(folder) if name != _CONTENTS}


def _is_whole(folder: str) -> bool:
    try:
        sizes, contents = _sizes(folder), read_text(os.path.join(folder, _CONTENTS))
        return bool(sizes) and all(sizes.values()) and (contents is None or json.loads(contents) == sizes)
    except (OSError, ValueError):
        return False


def library_folders(environment: Environment) -> List[str]:
    with environment.owner.acting():
        found = glob.glob(os.path.join(glob.escape(library_folder(environment, "")), "*"))
    return sorted(path for path in found if _OUR_FOLDER.fullmatch(os.path.basename(path)))


def library_files(environment: Environment) -> Set[str]:
    """Those that we unpacked, by their paths within the environment."""
    files: Set[str] = set()
    for folder in filter(os.path.isdir, library_folders(environment)):
        names = os.listdir(folder)
        with contextlib.suppress(ValueError, TypeError):
            names = [_CONTENTS, *json.loads(read_text(os.path.join(folder, _CONTENTS)) or "")]
        files.update(f"jetson/libraries/{os.path.basename(folder)}/{name}" for name in names)
    return files


def unpacked_libraries(environment: Environment) -> List[str]:
    """The hashes of the archives that are unpacked, with none of their files lost."""
    with environment.owner.acting():
        return [os.path.basename(folder) for folder in library_folders(environment) if _is_whole(folder)]


def real_libraries(folder: str) -> List[str]:
    return [path for path in sorted(glob.glob(os.path.join(glob.escape(folder), "*.so*"))) if not os.path.islink(path)]


def unpack(archive: str, folder: str) -> None:
    """Only the base name of a member is used, so that an archive cannot write elsewhere."""
    unfinished = f"{folder}.unfinished"
    shutil.rmtree(unfinished, ignore_errors=True)
    os.makedirs(unfinished)
    with tarfile.open(archive) as tar:
        for member in filter(is_shared_library, tar):
            target = os.path.join(unfinished, posixpath.basename(member.name))
            if os.path.lexists(target):
                continue
            if member.issym():
                os.symlink(posixpath.basename(member.linkname), target)
                continue
            source = cast(IO[bytes], tar.extractfile(member))
            with open(target, "xb") as file:
                shutil.copyfileobj(source, file)
                file.flush()
                os.fsync(file.fileno())
    for link in (os.path.join(unfinished, name) for name in os.listdir(unfinished)):
        if not os.path.exists(link):
            os.unlink(link)
    write_atomically(os.path.join(unfinished, _CONTENTS), json.dumps(_sizes(unfinished), sort_keys=True))
    shutil.rmtree(folder, ignore_errors=True)
    os.rename(unfinished, folder)


def remove_others(environment: Environment, kept: Sequence[str], changes: Changes) -> None:
    for folder in library_folders(environment):
        if folder not in kept and changes.begin_removal(folder):
            shutil.rmtree(folder)

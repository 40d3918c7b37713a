"""Extra shared libraries, such as cuSPARSELt, kept inside one environment."""

import glob
import os
import posixpath
import re
import shutil
import tarfile
from typing import IO, List, Sequence, cast

from ._changes import Changes
from ._venv import Environment


def is_shared_library(member: tarfile.TarInfo) -> bool:
    # A stub is for the linker; at run time it does nothing.
    named_so = re.fullmatch(r"lib[^/]*\.so(\.\d+)*", posixpath.basename(member.name))
    return bool(named_so) and "stubs" not in member.name.split("/") and (member.isfile() or member.issym())


def library_folder(environment: Environment, sha256: str) -> str:
    return os.path.join(environment.own_folder, "libraries", sha256)


def unpacked_libraries(environment: Environment) -> List[str]:
    """The hashes of the archives that are unpacked."""
    folder = library_folder(environment, "")
    return sorted(os.listdir(folder)) if os.path.isdir(folder) else []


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
    shutil.rmtree(folder, ignore_errors=True)
    os.rename(unfinished, folder)


def remove_others(environment: Environment, kept: Sequence[str], changes: Changes) -> None:
    for folder in (library_folder(environment, name) for name in unpacked_libraries(environment)):
        if folder not in kept and changes.begin(f"remove {folder}"):
            shutil.rmtree(folder)

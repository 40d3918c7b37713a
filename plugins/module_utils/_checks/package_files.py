"""What the files of an installed package say about it, whether or not it imports."""

import contextlib
import os
from typing import Dict, Iterator, List, NamedTuple, Optional, Sequence, Set

from .._formats.binaries import Library, gpu_code_of, read_file, read_folder
from .._formats.elf import Unreadable
from .._formats.gpu_code import GpuCode

_METADATA_SUFFIXES = (".dist-info", ".egg-info", "EGG-INFO")
MAX_LIST_BYTES = 16 << 20


class _Owner(NamedTuple):
    version: Optional[str]
    import_names: Set[str]


def _lines(folder: str, name: str) -> List[str]:
    path = os.path.join(folder, name)
    with contextlib.suppress(OSError):
        if os.path.isfile(path):
            with open(path, encoding="utf-8", errors="replace") as file:
                return file.read(MAX_LIST_BYTES).splitlines()
    return []


def _entries(folder: str) -> List[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


def _import_name(entry: str) -> str:
    return entry.partition("/")[0].partition(".")[0]


def _read_owner(metadata: str) -> _Owner:
    headers = _lines(metadata, "METADATA") or _lines(metadata, "PKG-INFO")
    version = next((line[len("Version:") :].strip() for line in headers if line.startswith("Version:")), None)
    names = {_import_name(line) for line in _lines(metadata, "top_level.txt") or _lines(metadata, "RECORD")}
    return _Owner(version, {name for name in names if name.isidentifier() and name != "__pycache__"})


def _root_of(path: str) -> str:
    """A package's folder, or the file of a lone module."""
    return os.path.dirname(path) if os.path.basename(path).startswith("__init__.") else path


def _libraries(root: str) -> Iterator[Library]:
    name = os.path.basename(root)
    try:
        if os.path.isdir(root):
            for library in read_folder(root):
                yield library._replace(name=f"{name}/{library.name}")
        elif root.endswith(".so"):
            yield read_file(root, name)
        elif not os.path.exists(root):
            yield Library(name, problem="it is in an archive, or out of reach")
    except Unreadable as error:
        yield Library(name, problem=str(error))


class PackageFiles:
    """Paths are those that Python would import: a lone module's file, or a package's __init__."""

    def __init__(self) -> None:
        self._owners: Dict[str, List[_Owner]] = {}

    def _owners_of(self, path: str) -> List[_Owner]:
        folder, entry = os.path.split(_root_of(path))
        if folder not in self._owners:
            metadata = [name for name in _entries(folder) if name.endswith(_METADATA_SUFFIXES)]
            self._owners[folder] = [_read_owner(os.path.join(folder, name)) for name in metadata]
        return [owner for owner in self._owners[folder] if _import_name(entry) in owner.import_names]

    def version(self, path: str) -> Optional[str]:
        versions = {owner.version for owner in self._owners_of(path)}
        return versions.pop() if len(versions) == 1 else None

    def _roots(self, path: str) -> List[str]:
        """Kernels often lie beside their package, as flash_attn_2_cuda does.

        A folder such as torchvision.libs is left out: it holds NVIDIA's libraries, whose code is for every GPU.
        """
        folder = os.path.dirname(_root_of(path))
        names = {name for owner in self._owners_of(path) for name in owner.import_names}
        beside = [
            entry
            for entry in (_entries(folder) if names else [])
            if entry in names or (entry.endswith(".so") and _import_name(entry) in names)
        ]
        return [_root_of(path), *(os.path.join(folder, entry) for entry in beside)]

    def gpu_code(self, paths: Sequence[str]) -> GpuCode:
        roots = sorted({root for path in paths for root in self._roots(path)})
        return gpu_code_of([library for root in roots for library in _libraries(root)])

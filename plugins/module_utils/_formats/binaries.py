"""What the shared libraries in a file, a wheel or a folder hold and need."""

import os
import re
import stat
import zipfile
import zlib
from typing import IO, Callable, Dict, Iterable, Iterator, List, NamedTuple, Optional, Sequence, Set

from .._base.errors import Refusal
from .._base.names import readable
from .._base.typed import TypedDict
from .elf import MAGIC, Elf, Unreadable
from .fatbin import architectures
from .gpu_code import GpuCode, in_order, parse_capability
from .zip_member import ZipMember

MAX_FOLDER_ENTRIES = 500000
MAX_UNPACKED_BYTES = 16 * 10**9
# All that zipfile raises for a damaged archive. A bad name is a ValueError, and so is a bad offset.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError)

_LIBRARY_NAME = re.compile(r"\.so(\.\d+)*$")
_LINKER_SCRIPT = re.compile(rb"\s*(/\*|INPUT|GROUP|OUTPUT_FORMAT)[\t\n -~]*$")


class Library(NamedTuple):
    name: str
    sass: Sequence[str] = ()
    ptx: Sequence[str] = ()
    needed: Sequence[str] = ()
    problem: Optional[str] = None


def _read(name: str, read_at: Callable[[int, int], bytes], size: int) -> Library:
    try:
        if _LINKER_SCRIPT.match(read_at(0, 64)):
            return Library(name)
        elf = Elf(read_at, size)
        sass, ptx = architectures(elf)
        return Library(name, in_order(sass), in_order(ptx), elf.needed())
    except Unreadable as error:
        return Library(name, problem=str(error))


def read_file(path: str, name: str) -> Library:
    name = readable(name)
    try:
        # Opening a pipe would block, and opening a device may do anything.
        if not stat.S_ISREG(os.stat(path).st_mode):
            return Library(name, problem="it is not a regular file")
        with open(path, "rb", buffering=0) as file:
            descriptor = file.fileno()
            return _read(name, lambda offset, count: os.pread(descriptor, count, offset), os.fstat(descriptor).st_size)
    except OSError as error:
        return Library(name, problem=f"it cannot be read ({error.strerror})")


def read_folder(folder: str) -> Iterator[Library]:
    """Links to files are followed, and links to folders are not. A file with several names is read once."""
    unlisted: List[OSError] = []
    known: Dict[str, Library] = {}
    entries = 0
    for parent, folders, files in os.walk(folder, onerror=unlisted.append):
        folders.sort()
        entries += len(folders) + len(files)
        if entries > MAX_FOLDER_ENTRIES:
            raise Unreadable(f"it has more files than the limit of {MAX_FOLDER_ENTRIES:,}")
        for path in (os.path.join(parent, file) for file in sorted(files) if _LIBRARY_NAME.search(file)):
            name, real = readable(os.path.relpath(path, folder)), os.path.realpath(path)
            if real not in known:
                known[real] = read_file(path, name)
            yield known[real]._replace(name=name)
    for error in unlisted:
        name = readable(os.path.relpath(error.filename, folder))
        yield Library(name, problem=f"it cannot be listed ({error.strerror})")


def wheel_libraries(wheel: zipfile.ZipFile, prefix: str = "") -> List[zipfile.ZipInfo]:
    return [
        each for each in wheel.infolist() if each.filename.startswith(prefix) and _LIBRARY_NAME.search(each.filename)
    ]


def read_members(archive: IO[bytes], members: Sequence[zipfile.ZipInfo]) -> List[Library]:
    """Raises one of ZIP_ERRORS where the archive itself is damaged."""
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise Refusal(f"its libraries unpack to more than the limit of {MAX_UNPACKED_BYTES // 10**9} GB")
    return [_read(each.filename, ZipMember(archive, each).read_at, each.file_size) for each in members]


def gpu_code_of(libraries: Sequence[Library]) -> GpuCode:
    return GpuCode(
        in_order(arch for library in libraries for arch in library.sass),
        in_order(arch for library in libraries for arch in library.ptx),
        [f"{library.name}: {library.problem}" for library in libraries if library.problem],
    )


def are_cpu_only(operators: Sequence[Library]) -> bool:
    """A torchvision with no compiled operators at all, or with unreadable ones, is not held to be CPU-only."""
    uses_cuda = any(name.startswith("libcudart") for library in operators for name in library.needed)
    return bool(operators) and not uses_cuda and not any(gpu_code_of(operators))


def _check_directory(wheel: zipfile.ZipFile) -> None:
    """It has no checksum, and a garbled length in one entry makes zipfile swallow those after it in silence."""
    if not wheel.infolist() or any(b"PK\1\2" in member.comment + member.extra for member in wheel.infolist()):
        raise zipfile.BadZipFile
    for member in wheel.infolist():
        wheel.open(member).close()  # Compares the name with the one in the member's own header.


def _read_wheel(file: IO[bytes]) -> List[Library]:
    try:
        with zipfile.ZipFile(file) as wheel:
            _check_directory(wheel)
            return read_members(file, wheel_libraries(wheel))
    except (*ZIP_ERRORS, RuntimeError, OSError):
        raise Unreadable("it is a wheel that is cut short or damaged") from None


def _read_path(path: str) -> List[Library]:
    if os.path.isdir(path):
        return list(read_folder(path))
    if os.path.isfile(path):
        with open(path, "rb") as file:
            start = file.read(len(MAGIC))
            if start.startswith(b"PK"):
                return _read_wheel(file)
        if start != MAGIC:
            raise Unreadable("it is neither an ELF file nor a wheel")
    library = read_file(path, os.path.basename(path))
    if library.problem:
        raise Unreadable(library.problem)
    return [library]


def _needed_from_outside(libraries: Iterable[Library]) -> List[str]:
    needed: Set[str] = set()
    held = set()
    for library in libraries:
        needed.update(library.needed)
        held.add(os.path.basename(library.name))
    return sorted(needed - held)


class LibraryInfo(TypedDict):
    name: str
    sass: List[str]
    ptx: List[str]
    needed: List[str]


class BinaryInfo(TypedDict):
    sass: List[str]
    ptx: List[str]
    unknown: List[str]
    needed: List[str]
    verdict: Optional[str]
    libraries: List[LibraryInfo]


def binary_info(path: str, compute_capability: Optional[str] = None) -> BinaryInfo:
    capability = parse_capability(compute_capability) if compute_capability else None
    try:
        libraries = _read_path(path)
    except (Unreadable, Refusal) as error:
        way_out = "Name a whole shared library, a wheel or one package's folder on this machine."
        raise Refusal(f"Nothing can be said about {readable(path)}: {error}. {way_out}") from None
    code = gpu_code_of(libraries)
    return {
        "sass": code.sass,
        "ptx": code.ptx,
        "unknown": code.unknown,
        "needed": _needed_from_outside(libraries),
        "verdict": code.verdict(capability) if capability else None,
        "libraries": [
            {"name": each.name, "sass": list(each.sass), "ptx": list(each.ptx), "needed": list(each.needed)}
            for each in libraries
            if not each.problem
        ],
    }

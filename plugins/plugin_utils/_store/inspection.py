"""Looks inside wheels and library archives."""

import fnmatch
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from packaging.requirements import InvalidRequirement, Requirement
from packaging.tags import parse_tag
from packaging.version import InvalidVersion, Version

from ...module_utils._base.errors import Refusal
from ...module_utils._base.versions import leading, numbers
from ...module_utils._environment.libraries import is_shared_library
from ...module_utils._formats.binaries import (
    ZIP_ERRORS,
    Library,
    are_cpu_only,
    gpu_code_of,
    read_file,
    read_members,
    wheel_libraries,
)
from ...module_utils._formats.distributions import brings_own_cuda, parse_metadata
from ...module_utils._formats.elf import HEADER_BYTES, machine_of
from ...module_utils._formats.gpu_code import TORCHVISION_OPERATORS, GpuCode, parse_capability, torch_cuda_release
from ...module_utils._formats.unpacking import SUFFIX, member_name
from ...module_utils._formats.wheel_size import installed_bytes
from .._catalog.contents import FileContents
from .._catalog.entries import Entry
from .._catalog.files import File
from .._catalog.resolve import Board
from .._catalog.wheel_names import WheelName, mismatch
from .store import Store

MAX_METADATA_BYTES = 4 << 20
READER_VERSION = 1  # Raise it when a library would be read differently, so that stored readings are not used.
_CPU_ONLY = (
    "it is a CPU-only build. Use a wheel that was built with CUDA, or say cuda: none in its entry if you mean it"
)


class Misfit(NamedTuple):
    reason: str
    is_certain: bool


def _text(wheel: zipfile.ZipFile, pattern: str) -> str:
    member = next((member for member in wheel.infolist() if re.fullmatch(pattern, member.filename)), None)
    if member and member.file_size > MAX_METADATA_BYTES:
        raise Refusal(f"its {member.filename} is larger than the limit of {MAX_METADATA_BYTES:,} bytes")
    return wheel.read(member).decode("utf-8", "replace") if member else ""


def _refuse_other_cpu(name: str, header: bytes, board: Board) -> None:
    machine = machine_of(header)
    if machine and machine != board.machine:
        raise Refusal(f"its {name} is for the CPU {machine}, not {board.machine}")


def _refuse_other_platform(wheel: zipfile.ZipFile, project: str, board: Board) -> None:
    """A file's name is easily changed, so ask what is inside."""
    lines = re.findall(r"^Tag:\s*(\S+-\S+-\S+)", _text(wheel, r"[^/]+\.dist-info/WHEEL"), re.MULTILINE)
    if not lines:
        raise Refusal("it is a zip file but not a wheel: it has no WHEEL file with tags")
    if reason := mismatch(frozenset().union(*map(parse_tag, lines)), board.python, board.machine):
        raise Refusal(f"whatever its name says, it {reason}")
    for name in fnmatch.filter((member.filename for member in _own_libraries(wheel, project)), "*.so"):
        built_for = re.search(r"^[^/]+/_C\.cpython-3(\d+)", name)
        if built_for and f"3.{built_for[1]}" != board.python:
            raise Refusal(f"its {name} is for Python 3.{built_for[1]}, not {board.python}")
        with wheel.open(name) as library:
            _refuse_other_cpu(name, library.read(HEADER_BYTES), board)


def torch_cuda_of(wheel: zipfile.ZipFile) -> str | None:
    return torch_cuda_release(_text(wheel, "torch/version.py"))


def _torch_cuda(wheel: zipfile.ZipFile, requires: list[str], declared: str | None) -> str:
    found = torch_cuda_of(wheel)
    if not found:
        if declared != "none":
            raise Refusal(_CPU_ONLY)
        return "none"
    if brings_own_cuda(requires) or fnmatch.filter(wheel.namelist(), "torch*/libcudart*"):
        return "bundled"
    if declared and numbers(declared) and leading(declared, 1) != leading(found, 1):
        raise Refusal(f"it was built for CUDA {found}, but its entry says {declared}. Correct one of the two")
    return found


def _unpacked(wheel: zipfile.ZipFile, member: zipfile.ZipInfo) -> Path:
    """Where it lies for a moment, if the wheel has just been downloaded."""
    name = member_name(member.header_offset, member.CRC, member.file_size)
    return Path(str(wheel.filename)).with_suffix(SUFFIX) / name


def _library(wheel: zipfile.ZipFile, member: zipfile.ZipInfo, store: Store | None) -> Library:
    """Inflating one can take many seconds, so the store keeps what was found."""

    def read() -> dict[str, Any]:
        if (unpacked := _unpacked(wheel, member)).exists():
            return read_file(str(unpacked), member.filename)._asdict()
        with open(str(wheel.filename), "rb") as archive:
            return read_members(archive, [member])[0]._asdict()

    subject = [READER_VERSION, member.filename, member.CRC, member.file_size, member.compress_size]
    return Library(**(store.remembered("libraries", subject, read) if store else read()))


def _check_torchvision(wheel: zipfile.ZipFile, requires: list[str], entry: Entry, store: Store | None) -> None:
    operators = [wheel.getinfo(name) for name in fnmatch.filter(wheel.namelist(), TORCHVISION_OPERATORS)]
    if entry.cuda != "none" and are_cpu_only([_library(wheel, member, store) for member in operators]):
        raise Refusal(_CPU_ONLY)
    for requirement in map(Requirement, requires):
        pins = [pin.version for pin in requirement.specifier if requirement.name == "torch" and pin.operator == "=="]
        if pins and leading(pins[0], 2) != leading(entry.torch.version, 2):
            raise Refusal(f"it was built for torch {pins[0]}, not {entry.torch.version}")


def _open_wheel(
    wheel: zipfile.ZipFile, name: WheelName, entry: Entry | None, board: Board, store: Store | None
) -> FileContents:
    _refuse_other_platform(wheel, name.project, board)
    metadata = parse_metadata(_text(wheel, r"[^/]+\.dist-info/METADATA"))
    if metadata.name != name.project or Version(metadata.version or "").release != name.version.release:
        raise Refusal(f"whatever its name says, it holds {metadata.name} {metadata.version}")
    contents: FileContents = {
        "version": metadata.version or "",
        "requires": metadata.requires,
        "installed_bytes": installed_bytes(wheel),
    }
    for member in _own_libraries(wheel, name.project):
        if _unpacked(wheel, member).exists():
            _library(wheel, member, store)  # Now, so that the check of its GPU code finds it read.
    if entry and name.project == "torch":
        contents["cuda"] = _torch_cuda(wheel, metadata.requires, entry.cuda)
        contents["built_with"] = torch_cuda_of(wheel)
    if entry and name.project == "torchvision":
        _check_torchvision(wheel, metadata.requires, entry, store)
    return contents


def inspect_wheel(name: WheelName, entry: Entry | None, board: Board, store: Store | None, path: Path) -> FileContents:
    try:
        with zipfile.ZipFile(path) as wheel:
            return {**_open_wheel(wheel, name, entry, board, store), "bytes": path.stat().st_size}
    except (InvalidVersion, InvalidRequirement) as error:
        raise Refusal(f"pip would reject its metadata: {error}") from None
    except ZIP_ERRORS:
        with path.open("rb") as file:
            starts_well = file.read(2) == b"PK"
        raise Refusal("it is cut short or damaged" if starts_well else "it is not a wheel") from None


def inspect_library(board: Board, path: Path) -> FileContents:
    size = 0
    try:
        with tarfile.open(path) as archive:
            for member in filter(is_shared_library, archive):
                if member.isfile() and (library := archive.extractfile(member)):
                    _refuse_other_cpu(member.name, library.read(HEADER_BYTES), board)
                    size += member.size
    except (tarfile.TarError, lzma.LZMAError, zlib.error, EOFError):
        raise Refusal("it is not a tar archive, or is cut short") from None
    if not size:
        raise Refusal("it holds no shared library")
    return {"installed_bytes": size, "bytes": path.stat().st_size}


def inspector(
    file: File, entry: Entry | None, board: Board, store: Store | None = None
) -> Callable[[Path], FileContents]:
    if entry and file in entry.libraries:
        return partial(inspect_library, board)
    return partial(inspect_wheel, WheelName.parse(file.filename), entry, board, store)


def _own_libraries(wheel: zipfile.ZipFile, project: str) -> list[zipfile.ZipInfo]:
    """A package's folder may have any name. One such as torch.libs has NVIDIA's libraries, with code for every GPU."""
    return wheel_libraries(wheel, f"{project}/") or [
        member for member in wheel_libraries(wheel) if not member.filename.split("/")[0].endswith(".libs")
    ]


def _own_gpu_code(name: WheelName, path: Path, store: Store, is_enough: Callable[[GpuCode], bool]) -> GpuCode:
    libraries: list[Library] = []
    try:
        with zipfile.ZipFile(path) as wheel:
            # Smallest first: one usable library settles it, and spares the gigabytes behind it.
            for member in sorted(_own_libraries(wheel, name.project), key=lambda member: member.file_size):
                libraries.append(_library(wheel, member, store))
                if is_enough(gpu_code_of(libraries)):
                    break
    except (*ZIP_ERRORS, Refusal) as error:
        title = f"{name.project} {name.version}"
        raise Refusal(f"The wheel of {title} cannot be read: {error}. Give a good copy of it.") from None
    return gpu_code_of(libraries)


def check_gpu_code(name: WheelName, path: Path, compute_capability: str, store: Store) -> str | None:
    """Refuse a wheel whose own code this GPU cannot run, and return a note where that is not known.

    This comes after the wheel is stored, since it may suit other boards and should not be downloaded again for each.
    """
    capability, title = parse_capability(compute_capability), f"{name.project} {name.version}"
    code = _own_gpu_code(name, path, store, lambda code: code.verdict(capability) in ("exact", "unproven"))
    if code.verdict(capability) == "none":
        raise Refusal(
            f"The wheel of {title} has no code that this board's GPU, sm_{capability}, can run: it was built for "
            f"{', '.join(code.archs())}. Choose another jetson_pytorch_version, or give jetson_pytorch_wheels one that "
            f"was built with TORCH_CUDA_ARCH_LIST={compute_capability}."
        )
    if code.verdict(capability) == "unknown":
        return f"Whether {title} has code for this GPU is not known. {code.unknown[0]}."
    return None


def gpu_code_misfit(name: WheelName, path: Path, compute_capability: str, l4t: str, store: Store) -> Misfit | None:
    capability = parse_capability(compute_capability)

    def fits(code: GpuCode) -> bool:
        return code.verdict(capability) in ("exact", "unproven") and not code.only_seems_to_fit(capability, l4t)

    code = _own_gpu_code(name, path, store, fits)
    built_for = f"it was built for {', '.join(code.archs())}"
    if code.only_seems_to_fit(capability, l4t):
        return Misfit(f"{built_for}, which by PyTorch's own table sm_{capability} cannot run on this L4T", False)
    if code.verdict(capability) == "none":
        return Misfit(f"{built_for}, and has no code for this GPU, sm_{capability}", True)
    return None

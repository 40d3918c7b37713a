"""The GPU architectures in a library's .nv_fatbin section.

NVIDIA does not document the format. The tests compare this reading with cuobjdump's, and whatever departs from it is
unreadable. The section is a row of containers, each a row of entries, and only their headers are read.
"""

import struct
from typing import Iterator, Set, Tuple

from .elf import PROGRAM_DATA, Elf, Section, Unreadable

MAX_HEADERS = 1000000

_CONTAINER = struct.Struct("<IHHQ")  # Magic, version, header size, body size.
_ENTRY = struct.Struct("<H2xIQ12xI8xQ")  # Kind, header size, payload size, architecture, flags.
_MAGIC = 0xBA55ED50
_PTX, _MACHINE_CODE, _FOR_THE_LINKER = 1, 2, 8
_VARIANT_BITS = 0x300000
_VARIANTS = {0: "", 0x100000: "a", 0x200000: "f"}
_PLAUSIBLE = range(10, 256)
_UNKNOWN = "its GPU code is damaged, or in a format that is not known"


def _padding(elf: Elf, section: Section, position: int) -> int:
    """The zeros that align the next container, as in builds for arm64."""
    gap = elf.read(position, max(0, min(section.alignment - 1, 4096, section.offset + section.size - position)))
    return len(gap) - len(gap.lstrip(b"\0"))


def _entries(elf: Elf, section: Section) -> Iterator[Tuple[int, int, int]]:
    """Kind, architecture and flags."""
    position, section_end = section.offset, section.offset + section.size
    container_end = position
    for _ in range(MAX_HEADERS):
        if position < container_end:
            kind, header, payload, number, flags = _ENTRY.unpack(elf.read(position, _ENTRY.size))
            position += header + payload
            if header < _ENTRY.size or position > container_end:
                raise Unreadable(_UNKNOWN)
            yield kind, number, flags
        else:
            position += _padding(elf, section, position)
            if position == section_end:
                return
            magic, version, header, body = _CONTAINER.unpack(elf.read(position, _CONTAINER.size))
            position += header
            container_end = position + body
            if (magic, version, header) != (_MAGIC, 1, _CONTAINER.size) or container_end > section_end:
                raise Unreadable(_UNKNOWN)
    raise Unreadable(f"its GPU code has more parts than the limit of {MAX_HEADERS:,}")


def architectures(elf: Elf) -> Tuple[Set[str], Set[str]]:
    """Those with machine code, and those with PTX."""
    sass: Set[str] = set()
    ptx: Set[str] = set()
    sections = [section for section in elf.sections if section.name == b".nv_fatbin"]
    registers_code = any(section.name == b".nvFatBinSegment" for section in elf.sections)
    if len(sections) > 1 or (registers_code and not sections):
        raise Unreadable(_UNKNOWN)
    for section in sections:
        if section.kind != PROGRAM_DATA or not section.size:
            raise Unreadable(_UNKNOWN)
        for kind, number, flags in _entries(elf, section):
            if kind == _FOR_THE_LINKER:
                continue
            variant = _VARIANTS.get(flags & _VARIANT_BITS)
            if kind not in (_PTX, _MACHINE_CODE) or number not in _PLAUSIBLE or variant is None:
                raise Unreadable(_UNKNOWN)
            (ptx if kind == _PTX else sass).add(f"sm_{number}{variant}")
    return sass, ptx

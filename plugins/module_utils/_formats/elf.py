"""The headers of a program or library: its CPU, its sections and the libraries that it needs."""

import re
import struct
from typing import Callable, List, NamedTuple, Optional

MAGIC = b"\x7fELF"
HEADER_BYTES = 20
MACHINES = {3: "i686", 40: "armv7l", 62: "x86_64", 183: "aarch64"}
MAX_TABLE_BYTES = 1 << 20
MAX_NAME_BYTES = 4096
MAX_NEEDED = 1000

PROGRAM_DATA, _STRINGS, _DYNAMIC, _NOT_IN_FILE = 1, 3, 6, 8
_SHARED_OBJECT, _NEEDED = 3, 1
_SECTION_NAME = re.compile(rb"[ -~]+")
# By class, 32 then 64 bits: the file's header, a section's header, and an entry of the dynamic section.
_LAYOUTS = {b"\1\1": ("<16xH14xI10xHHH", "<II8xIII4xI4x", "<iI"), b"\2\1": ("<16xH22xQ10xHHH", "<II16xQQI4xQ8x", "<qQ")}


class Unreadable(Exception):
    """A file is damaged, or in a form that is not known. The message is a clause about it."""


class Section(NamedTuple):
    name: bytes
    kind: int
    offset: int
    size: int
    link: int
    alignment: int


def machine_of(header: bytes) -> Optional[str]:
    if len(header) < HEADER_BYTES or not header.startswith(MAGIC):
        return None
    code = int.from_bytes(header[18:20], "little")
    return MACHINES.get(code, f"ELF machine {code}")


def _name_at(strings: bytes, start: int) -> bytes:
    end = strings.find(b"\0", start, start + MAX_NAME_BYTES)
    if end < 0:
        raise Unreadable("a name in its headers is damaged")
    return strings[start:end]


class Elf:
    """Reads only the bytes that it is asked about, through read_at(offset, count)."""

    def __init__(self, read_at: Callable[[int, int], bytes], size: int) -> None:
        self._read_at, self._size = read_at, size
        start = read_at(0, min(size, 6))
        if not start.startswith(MAGIC):
            raise Unreadable("it is not an ELF file")
        if start[4:] not in _LAYOUTS:
            raise Unreadable("it is not a little-endian ELF file of 32 or 64 bits")
        header, row, self._dynamic_row = map(struct.Struct, _LAYOUTS[start[4:]])
        self._kind, table, row_size, count, names_index = header.unpack(self.read(0, header.size))
        if not table or not count:
            raise Unreadable("it has no section table")
        if row_size != row.size or names_index >= count:
            raise Unreadable("its header is damaged")
        rows = list(row.iter_unpack(self.read(table, count * row_size)))
        names = self._table(Section(b"", *rows[names_index][1:]), _STRINGS)
        self.sections = [Section(_name_at(names, name), *rest) for name, *rest in rows]
        are_named = all(_SECTION_NAME.fullmatch(each.name) for each in self.sections if each.kind)
        if any(rows[0]) or not are_named or self.sections[names_index].name not in (b".shstrtab", b".strtab"):
            raise Unreadable("its section table is damaged")
        if any(each.kind != _NOT_IN_FILE and each.offset + each.size > size for each in self.sections):
            raise Unreadable("it is cut short or damaged")

    def read(self, offset: int, count: int) -> bytes:
        data = self._read_at(offset, count) if offset + count <= self._size else b""
        if len(data) != count:
            raise Unreadable("it is cut short or damaged")
        return data

    def _table(self, section: Section, kind: int) -> bytes:
        if section.kind != kind or section.size > MAX_TABLE_BYTES:
            raise Unreadable("its section table is damaged")
        return self.read(section.offset, section.size)

    def needed(self) -> List[str]:
        dynamic = next((section for section in self.sections if section.kind == _DYNAMIC), None)
        if dynamic is None and self._kind != _SHARED_OBJECT:
            return []
        if dynamic is None or dynamic.link >= len(self.sections) or dynamic.size % self._dynamic_row.size:
            raise Unreadable("its dynamic section is missing or damaged")
        strings, entries = (
            self.sections[dynamic.link],
            list(self._dynamic_row.iter_unpack(self._table(dynamic, _DYNAMIC))),
        )
        tags = [tag for tag, _ in entries]
        if 0 not in tags or strings.kind != _STRINGS or tags.count(_NEEDED) > MAX_NEEDED:
            raise Unreadable("its dynamic section is damaged")
        names = []
        for start in sorted(value for tag, value in entries[: tags.index(0)] if tag == _NEEDED):
            # The whole table holds every symbol's name, and can be tens of megabytes.
            count = max(0, min(MAX_NAME_BYTES, strings.size - start))
            names.append(_name_at(self.read(strings.offset + start, count), 0).decode("utf-8", "replace"))
        if not all(name and name.isprintable() for name in names):
            raise Unreadable("the name of a library that it needs is damaged")
        return sorted(set(names))

"""GUID partition tables. We write them ourselves, so that a table and its partition's name arrive in one write."""

import os
import struct
import uuid
import zlib
from typing import List, NamedTuple, Optional

from .._base.units import MIB

LINUX_DATA = uuid.UUID("0fc63daf-8483-4772-8e79-3d69d8477de4").bytes_le
_SIGNATURE = b"EFI PART"
_HEADER = struct.Struct("<8sIIIIQQQQ16sQIII")
_SLOT = struct.Struct("<16s16sQQQ72s")
_SLOT_COUNT = 128


class _Header(NamedTuple):
    signature: bytes
    revision: int
    size: int
    checksum: int
    reserved: int
    sector: int
    other_sector: int
    first_usable: int
    last_usable: int
    disk_id: bytes
    slots_sector: int
    slot_count: int
    slot_size: int
    slots_checksum: int


class Slot(NamedTuple):
    number: int
    start: int
    size: int
    name: str
    uuid: str


class _Copy(NamedTuple):
    header: _Header
    slots: bytes

    def header_bytes(self) -> bytes:
        header = self.header._replace(size=_HEADER.size, checksum=0, slots_checksum=zlib.crc32(self.slots))
        return _HEADER.pack(*header._replace(checksum=zlib.crc32(_HEADER.pack(*header))))


class Table:
    """The table of an open disk. It has a copy at each end."""

    def __init__(self, descriptor: int, sector_bytes: int, disk_bytes: int) -> None:
        self._descriptor, self._sector, self._last = descriptor, sector_bytes, disk_bytes // sector_bytes - 1

    def _read(self, sector: int) -> Optional[_Copy]:
        raw = os.pread(self._descriptor, self._sector, sector * self._sector) if 0 < sector <= self._last else b""
        if not raw.startswith(_SIGNATURE):
            return None
        header = _Header(*_HEADER.unpack_from(raw))
        length = header.slot_count * header.slot_size
        if zlib.crc32(raw[:16] + bytes(4) + raw[20 : header.size]) != header.checksum or header.sector != sector:
            return None
        if header.slot_size < _SLOT.size or length > MIB or abs(header.slots_sector - sector) * self._sector > 64 * MIB:
            return None
        slots = os.pread(self._descriptor, length, header.slots_sector * self._sector)
        return _Copy(header, slots) if len(slots) == length and zlib.crc32(slots) == header.slots_checksum else None

    def _copy(self, backup: bool) -> Optional[_Copy]:
        primary = self._read(1)
        return self._read(primary.header.other_sector if primary else self._last) if backup else primary

    def slots(self, backup: bool = False) -> Optional[List[Slot]]:
        """The partitions by one of the copies; None if that copy is absent or damaged."""
        copy = self._copy(backup)
        if copy is None:
            return None
        found = []
        for index in range(copy.header.slot_count):
            kind, identity, first, last, _, name = _SLOT.unpack_from(copy.slots, index * copy.header.slot_size)
            if any(kind):
                extent = (first * self._sector, (last + 1 - first) * self._sector)
                text = name.decode("utf-16-le", "replace").split("\0")[0]
                found.append(Slot(index + 1, *extent, text, str(uuid.UUID(bytes_le=identity))))
        return found

    def _write(self, sector: int, data: bytes) -> None:
        if os.pwrite(self._descriptor, data, sector * self._sector) != len(data):
            raise OSError("The disk took only part of its partition table")

    def create(self, name: str) -> None:
        """A new table, with one partition that fills the disk."""
        slot_sectors, step = _SLOT_COUNT * _SLOT.size // self._sector, MIB // self._sector
        usable = (2 + slot_sectors, self._last - slot_sectors - 1)
        end = (usable[1] + 1) // step * step - 1
        slot = _SLOT.pack(LINUX_DATA, uuid.uuid4().bytes_le, step, end, 0, name.encode("utf-16-le"))
        slots = slot.ljust(_SLOT_COUNT * _SLOT.size, b"\0")
        disk_id = uuid.uuid4().bytes_le
        primary = _Header(_SIGNATURE, 0x10000, 0, 0, 0, 1, self._last, *usable, disk_id, 2, _SLOT_COUNT, _SLOT.size, 0)
        backup = primary._replace(sector=self._last, other_sector=1, slots_sector=usable[1] + 1)
        # An old-style table whose one partition covers the disk, so that old tools keep off.
        protective = struct.pack("<446x4sB3sII48x", b"\0\0\2\0", 0xEE, b"\xff" * 3, 1, min(self._last, 0xFFFFFFFF))
        start = [protective + b"\x55\xaa", _Copy(primary, slots).header_bytes()]
        self._write(0, b"".join(part.ljust(self._sector, b"\0") for part in start) + slots)
        os.fsync(self._descriptor)
        self._store(_Copy(backup, slots))

    def _store(self, copy: _Copy) -> None:
        """In one write, since a header without its slots is a damaged table."""
        header = copy.header_bytes().ljust(self._sector, b"\0")
        (first, lower), (second, upper) = sorted([(copy.header.sector, header), (copy.header.slots_sector, copy.slots)])
        between = os.pread(self._descriptor, (second - first) * self._sector, first * self._sector)[len(lower) :]
        self._write(first, lower + between + upper)
        os.fsync(self._descriptor)

    def rename(self, number: int, name: str) -> None:
        """The backup goes first, so that it never has an older name than the table in force."""
        primary = self._read(1)
        if primary is None:
            raise OSError("The disk's partition table cannot be read")
        slots, offset = bytearray(primary.slots), (number - 1) * primary.header.slot_size
        _, identity, first, last, flags, _ = _SLOT.unpack_from(slots, offset)
        _SLOT.pack_into(slots, offset, LINUX_DATA, identity, first, last, flags, name.encode("utf-16-le"))
        other, slot_sectors = primary.header.other_sector, -(-len(slots) // self._sector)
        if primary.header.last_usable < other - slot_sectors and other <= self._last:
            backup = primary.header._replace(sector=other, other_sector=1, slots_sector=other - slot_sectors)
            self._store(_Copy(backup, bytes(slots)))
        self._store(_Copy(primary.header, bytes(slots)))

"""Reading at any offset of a file in a zip archive, without unpacking it.

ELF keeps its table of contents at the end and points backwards from there. zipfile would inflate from the start for
every step back, and on Python 3.6 cannot seek at all.
"""

import bisect
import struct
import zipfile
import zlib
from typing import IO, Any, List, NamedTuple

CHUNK_BYTES = 1 << 16
BOOKMARK_EVERY_BYTES = 1 << 20
MAX_BOOKMARKS = 256  # Each holds up to 100 kB.
_LOCAL_HEADER = struct.Struct("<4s22xHH")


class _Bookmark(NamedTuple):
    position: int
    consumed: int
    inflater: Any


class ZipMember:
    """Passes over the member once, to check its CRC and to leave bookmarks from which inflating can resume."""

    def __init__(self, archive: IO[bytes], member: zipfile.ZipInfo) -> None:
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or member.flag_bits & 1:
            raise zipfile.BadZipFile("it is encrypted, or not compressed as wheels are")
        archive.seek(member.header_offset)
        magic, name_size, extra_size = _LOCAL_HEADER.unpack(archive.read(_LOCAL_HEADER.size).ljust(_LOCAL_HEADER.size))
        if magic != b"PK\3\4":
            raise zipfile.BadZipFile("a member is not where its directory says")
        self._archive, self._packed_size = archive, member.compress_size
        self._start = archive.tell() + name_size + extra_size
        inflater = zlib.decompressobj(-zlib.MAX_WBITS) if member.compress_type == zipfile.ZIP_DEFLATED else None
        self._bookmarks: List[_Bookmark] = [_Bookmark(0, 0, inflater)]
        self._resume(self._bookmarks[0])

        spacing, crc = max(BOOKMARK_EVERY_BYTES, member.file_size // MAX_BOOKMARKS), 0
        while self._position <= member.file_size and self._advance():
            crc = zlib.crc32(self._chunk, crc)
            if self._position >= self._bookmarks[-1].position + spacing:
                self._bookmarks.append(_Bookmark(self._position, self._consumed, inflater and self._inflater.copy()))
        if (self._position, crc) != (member.file_size, member.CRC):
            raise zipfile.BadZipFile("a member does not match its checksum")
        self._positions = [bookmark.position for bookmark in self._bookmarks]

    def _resume(self, bookmark: _Bookmark) -> None:
        self._position, self._consumed, self._chunk = bookmark.position, bookmark.consumed, b""
        self._inflater = bookmark.inflater and bookmark.inflater.copy()

    def _advance(self) -> bool:
        """Move on to the next chunk, which ends at _position. False at the end."""
        if self._inflater and self._inflater.eof:
            return False
        self._archive.seek(self._start + self._consumed)
        packed = self._archive.read(min(CHUNK_BYTES, self._packed_size - self._consumed))
        self._chunk = self._inflater.decompress(packed, 16 * CHUNK_BYTES) if self._inflater else packed
        self._consumed += len(packed) - (len(self._inflater.unconsumed_tail) if self._inflater else 0)
        self._position += len(self._chunk)
        return bool(packed or self._chunk)

    def read_at(self, offset: int, count: int) -> bytes:
        nearest = self._bookmarks[bisect.bisect_right(self._positions, offset) - 1]
        if offset < self._position - len(self._chunk) or nearest.position > self._position:
            self._resume(nearest)
        data = b""
        while True:
            start = offset + len(data) - (self._position - len(self._chunk))
            data += self._chunk[start : start + count - len(data)]
            if len(data) == count or not self._advance():
                return data

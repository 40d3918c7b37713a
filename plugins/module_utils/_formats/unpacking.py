"""Inflates a wheel's large files while it is still arriving, so that pip has only to move them.

They get their folder's final name once the wheel has ended, from the hash of the very bytes that they came from. No
name in the wheel becomes a path. As a program, it takes a wheel from standard input to the path that it is given.
"""

import hashlib
import os
import shutil
import struct
import sys
import tempfile
import zlib
from typing import IO, Iterable, Iterator

SUFFIX, UNFINISHED = ".unpacked", ".unpacking"
LARGE_BYTES = 1 << 20
SPARE_BYTES = 2 * 10**9  # Work that is done ahead leaves this much of the disk free.
MOST_BYTES = 16 * 10**9
CHUNK_BYTES = 1 << 20
_HEADER = struct.Struct("<4s2xHH8xIIHH")
_ENCRYPTED_OR_UNSIZED, _DEFLATED = 0b1001, 8


def member_name(offset: int, crc: int, size: int) -> str:
    return f"{offset}-{crc:08x}-{size}"


class _Stream:
    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks, self._waiting = iter(chunks), memoryview(b"")
        self.offset, self.digest = 0, hashlib.sha256()

    def _some(self, most: int) -> memoryview:
        while not self._waiting:
            chunk = next(self._chunks, None)
            if chunk is None:
                raise EOFError
            self._waiting = memoryview(chunk)
            self.digest.update(chunk)
        taken, self._waiting = self._waiting[:most], self._waiting[most:]
        self.offset += len(taken)
        return taken

    def pieces(self, size: int) -> Iterator[memoryview]:
        end = self.offset + size
        while self.offset < end:
            yield self._some(end - self.offset)

    def skip(self, size: int) -> None:
        for _ in self.pieces(size):
            pass

    def drain(self) -> None:
        for chunk in self._chunks:
            self.digest.update(chunk)


class _NoRoomError(Exception):
    pass


def _write(file: IO[bytes], data: bytes) -> None:
    """A fault here costs only time, unlike one of the stream's."""
    try:
        if shutil.disk_usage(file.name).free < SPARE_BYTES:
            raise _NoRoomError
        file.write(data)
        file.flush()
    except OSError:
        raise _NoRoomError from None


def _inflate(pieces: Iterable[memoryview], folder: str, offset: int, size: int) -> None:
    inflater, crc = zlib.decompressobj(-zlib.MAX_WBITS), 0
    with open(os.path.join(folder, "member"), "wb") as file:
        for piece in pieces:
            data = inflater.decompress(piece, 8 * CHUNK_BYTES)
            while data:
                if file.tell() + len(data) > size:
                    raise zlib.error("it is larger than its header says")
                crc = zlib.crc32(data, crc)
                _write(file, data)
                data = inflater.decompress(inflater.unconsumed_tail, 8 * CHUNK_BYTES)
        os.fsync(file.fileno())
        os.rename(file.name, os.path.join(folder, member_name(offset, crc, file.tell())))


def _inflate_large_members(stream: _Stream, folder: str) -> None:
    """Up to the wheel's table of contents, or to a member whose header does not tell where it ends."""
    total = 0
    while True:
        offset = stream.offset
        mark, flags, method, packed, size, name, extra = _HEADER.unpack(b"".join(stream.pieces(_HEADER.size)))
        if mark != b"PK\3\4" or flags & _ENCRYPTED_OR_UNSIZED:
            return
        stream.skip(name)
        zip64 = b"".join(stream.pieces(extra))
        if packed == 0xFFFFFFFF:
            if not zip64.startswith(b"\1\0\x10\0") or len(zip64) < 20:
                return
            size, packed = struct.unpack("<4xQQ", zip64[:20])
        if method == _DEFLATED and size >= LARGE_BYTES:
            total += size
            if total > MOST_BYTES:
                raise _NoRoomError
            _inflate(stream.pieces(packed), folder, offset, size)
        else:
            stream.skip(packed)


def unpack_arriving(chunks: Iterable[bytes], parent: str) -> str:
    """Takes all the chunks, whatever they hold, and returns their hash."""
    stream, folder = _Stream(chunks), tempfile.mkdtemp(UNFINISHED, dir=parent)
    try:
        try:
            _inflate_large_members(stream, folder)
        except (EOFError, zlib.error, _NoRoomError):
            shutil.rmtree(folder)
        stream.drain()
        finished = os.path.join(parent, stream.digest.hexdigest() + SUFFIX)
        if os.path.isdir(folder) and os.listdir(folder) and not os.path.lexists(finished):
            os.rename(folder, finished)
        return stream.digest.hexdigest()
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _copying(source: IO[bytes], file: IO[bytes]) -> Iterator[bytes]:
    for chunk in iter(lambda: source.read(CHUNK_BYTES), b""):
        file.write(chunk)
        yield chunk


if __name__ == "__main__":
    try:
        with open(sys.argv[1], "wb") as arriving:
            unpack_arriving(_copying(sys.stdin.buffer, arriving), os.path.dirname(sys.argv[1]))
    except OSError as error:
        sys.exit(error.strerror)

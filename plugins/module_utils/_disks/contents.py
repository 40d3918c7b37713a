"""Finds out what a disk or a partition holds, by reading only."""

import os
import re
import struct
from typing import Dict, Iterator, Optional, Tuple

from .._base.changes import read_text
from .._base.errors import last_lines
from .._base.units import MIB
from .._process.tools import find_tool, try_tool
from .disks import Contents

SAMPLE_COUNT = 2048
SAMPLE_BYTES = 64 * 1024
END_BYTES = 8 * MIB
AMBIGUOUS = "several signatures at once"


def sample_extents(size: int) -> Iterator[Tuple[int, int]]:
    """Both ends whole, then evenly spread samples, and one at each power of two, where formats keep spare headers."""
    yield 0, min(END_BYTES, size)
    yield max(size - END_BYTES, 0), min(END_BYTES, size)
    stride = max(size // SAMPLE_COUNT // 4096 * 4096, SAMPLE_BYTES)
    for offset in sorted({*range(0, size, stride), *(1 << power for power in range(size.bit_length()))}):
        yield offset, min(SAMPLE_BYTES, size - offset)


def _is_blank(descriptor: int, start: int, size: int) -> bool:
    """New flash reads as all zeros or as all ones."""
    fill = os.pread(descriptor, 1, start)
    return fill in (b"\0", b"\xff") and all(
        os.pread(descriptor, length, start + offset) == fill * length for offset, length in sample_extents(size)
    )


def _free_bytes(descriptor: int, start: int, kind: str) -> Optional[int]:
    """From the superblock, since mounting to look would write to the drive."""
    head = os.pread(descriptor, 68 * 1024, start).ljust(68 * 1024, b"\0")
    if kind in ("ext2", "ext3", "ext4"):
        reserved, free, _, _, shift = struct.unpack_from("<5I", head, 1024 + 8)
        if head[1024 + 0x60] & 0x80:  # 64-bit block counts.
            reserved_high, free_high = struct.unpack_from("<2I", head, 1024 + 0x154)
            reserved, free = reserved + (reserved_high << 32), free + (free_high << 32)
        return max(int(free - reserved), 0) << (10 + min(int(shift), 6))
    if kind == "xfs":
        return int(struct.unpack_from(">I", head, 4)[0] * struct.unpack_from(">Q", head, 144)[0])
    if kind == "btrfs":
        total, used, _, devices = struct.unpack_from("<4Q", head, 65536 + 0x70)
        return int(total - used) if devices == 1 else None
    return None


def _kernel_mounts(kind: str) -> bool:
    if kind in (read_text("/proc/filesystems") or "").split():
        return True
    return bool(find_tool("modprobe")) and try_tool("modprobe", "--dry-run", "--quiet", f"fs-{kind}").status == 0


def _unescaped(value: str) -> str:
    return os.fsdecode(re.sub(rb"\\x([0-9a-f]{2})", lambda code: bytes([int(code.group(1), 16)]), value.encode()))


def signatures(path: str, *options: str) -> Dict[str, str]:
    """Probed now, and not from blkid's or udev's cache."""
    found = try_tool("blkid", "-p", "-o", "udev", *options, path)
    if found.status == 8:
        return {"FS_TYPE": AMBIGUOUS}
    if found.status not in (0, 2):
        raise OSError(f"blkid failed: {last_lines(found.output, 2)}")
    return {key: _unescaped(value) for key, value in re.findall(r"^ID_(\w+)=(.*)$", found.output, re.MULTILINE)}


def read_contents(path: str, start: int, size: int, tags: Dict[str, str], closely: bool) -> Contents:
    """Samples and free space are read only for a device that may be chosen."""
    kind = tags.get("FS_TYPE")
    contents = Contents(kind, tags.get("FS_UUID_ENC"), tags.get("FS_LABEL_ENC"), tags.get("PART_TABLE_TYPE"))
    if not closely:
        return contents
    with open(path, "rb", buffering=0) as device:
        os.posix_fadvise(device.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        os.posix_fadvise(device.fileno(), 0, 0, os.POSIX_FADV_RANDOM)
        if kind:
            free = _free_bytes(device.fileno(), start, kind)
            return contents._replace(free=free if free is not None and _kernel_mounts(kind) else None)
        return contents._replace(is_blank=not contents.table and _is_blank(device.fileno(), start, size))

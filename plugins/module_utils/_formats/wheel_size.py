"""How much room a wheel takes once installed."""

import zipfile

from .unpacking import LARGE_BYTES

BLOCK_BYTES = 4096


def installed_bytes(wheel: zipfile.ZipFile) -> int:
    """Each file takes whole blocks, and each Python file is stored again as bytecode."""
    return sum(
        -(-member.file_size // BLOCK_BYTES) * BLOCK_BYTES * (2 if member.filename.endswith(".py") else 1)
        for member in wheel.infolist()
    )


def large_bytes(wheel: zipfile.ZipFile) -> int:
    """Of the files that are unpacked while it arrives."""
    return sum(member.file_size for member in wheel.infolist() if member.file_size >= LARGE_BYTES)


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.0f} MB"

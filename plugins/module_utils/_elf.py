"""The CPU that a program or library was built for."""

from typing import Optional

HEADER_BYTES = 20
MACHINES = {3: "i686", 40: "armv7l", 62: "x86_64", 183: "aarch64"}


def machine_of(header: bytes) -> Optional[str]:
    if len(header) < HEADER_BYTES or not header.startswith(b"\x7fELF"):
        return None
    code = int.from_bytes(header[18:20], "little")
    return MACHINES.get(code, f"ELF machine {code}")

"""Swap sizes: as people write them, and as auto chooses them."""

import re
from typing import Any, Optional

from .._base.errors import Refusal
from .._base.units import GIB, MIB

LARGEST_BYTES = 1024 * GIB
_EXAMPLES = "Write it like 8G, 1.5G or 512M, or give auto, or 0 for none."


def parse_size(name: str, value: Any) -> Optional[int]:
    """Bytes, in whole MiB; None for auto. G, GB and GiB all mean GiB, as they do for memory."""
    word = str(value).strip().lower()
    if word == "auto":
        return None
    shown = f"{name} is {str(value)[:80]!r}"
    match = re.fullmatch(r"([0-9]{1,16}\.?[0-9]{0,16}|\.[0-9]{1,16})\s*(?:([kmgt])i?b?|(b))?", word)
    if match is None:
        comma = ", where the comma could mark decimals or thousands" if re.match(r"[0-9]+,[0-9]", word) else ""
        raise Refusal(f"{shown}{comma or ', which is not a size'}. {_EXAMPLES}")
    number, unit = float(match.group(1)), match.group(2) or match.group(3)
    if number and not unit:
        raise Refusal(f"{shown}, with no unit: it could mean bytes, megabytes or gigabytes. {_EXAMPLES}")
    size = number * (1 << 10 * "bkmgt".index(unit or "b"))
    if size and not MIB <= size <= LARGEST_BYTES:
        raise Refusal(f"{shown}; a swap file has from 1M to 1T. {_EXAMPLES}")
    return round(size / MIB) * MIB


def size_text(size: int) -> str:
    return f"{size / GIB:g} GiB" if size >= GIB and size % (GIB // 4) == 0 else f"{size // MIB} MiB"


def wanted_disk_swap(memory_bytes: int, build: bool) -> int:
    """Enough to bring memory and swap to 8 GiB, or to 24 GiB for a build."""
    memory = -(-memory_bytes // GIB)
    return (min(max(24 - memory, 4), 16) if build else max(8 - memory, 2)) * GIB

"""The kernel's counts of memory."""

import re
from typing import Dict

from .changes import read_text


def memory_bytes() -> Dict[str, int]:
    rows = re.findall(r"^(\w+):\s+(\d+) kB", read_text("/proc/meminfo") or "", re.MULTILINE)
    return {name: int(kilobytes) * 1024 for name, kilobytes in rows}

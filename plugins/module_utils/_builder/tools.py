"""What a board has to compile with."""

import contextlib
import os
import re
from typing import NamedTuple, Optional

from .._base.units import GIB
from .._process.child import run_command
from .._process.tools import find_tool
from .._system.shell import SERVICE_PATH

_KEPT_FREE_BYTES = GIB // 2


def _version(program: str, option: str) -> Optional[str]:
    """As a build finds it, whatever the PATH of this login."""
    paths = (os.path.join(folder, program) for folder in SERVICE_PATH)
    path = next((path for path in paths if os.access(path, os.X_OK)), None)
    with contextlib.suppress(OSError):
        answer = run_command([path, option]) if path else None
        found = re.search(r"\d+\.\d+(\.\d+)?", answer.output) if answer and answer.status == 0 else None
        return found.group() if found else None
    return None


def gcc_version() -> Optional[str]:
    return _version("g++", "-dumpfullversion")


def jobs_for(available: int, cores: int, job_bytes: int) -> int:
    """Swap does not count: it saves one large file from the killer, and slows several to a crawl."""
    return max(1, min(cores, (available - _KEPT_FREE_BYTES) // job_bytes))


class Tools(NamedTuple):
    gcc: Optional[str]
    cmake: Optional[str]
    has_make: bool
    cores: int


def describe_tools() -> Tools:
    return Tools(gcc_version(), _version("cmake", "--version"), bool(find_tool("make")), os.cpu_count() or 1)

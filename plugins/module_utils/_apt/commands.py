"""Runs apt and dpkg. apt's downloader can deadlock, out of reach of its own timeouts, so downloads are watched."""

import contextlib
import glob
import os
import re
import subprocess
import tempfile
import time
from typing import IO, Dict, Optional, Sequence

from .._base.addresses import without_secrets
from .._base.errors import Refusal, last_lines
from .._process.child import PLAIN_ENGLISH, Finished, end_group, run_command, start_child

STALL_SECONDS = 300  # apt gives a silent server up after 120 at most, and says so.
# needrestart would restart a robot's services.
_UNATTENDED = {"DEBIAN_FRONTEND": "noninteractive", "NEEDRESTART_SUSPEND": "1", "APT_LISTCHANGES_FRONTEND": "none"}
# Once dpkg has spoken, nothing is ended: that could leave a package half installed.
_DPKG_AT_WORK = re.compile(
    r"^(\(Reading database|Selecting previously|Preparing to|Preconfiguring|Setting up|Processing triggers)",
    re.MULTILINE,
)


def run(*argv: str) -> Finished:
    return run_command(argv, None, **_UNATTENDED)


def _printed(output: IO[bytes]) -> str:
    return os.pread(output.fileno(), os.fstat(output.fileno()).st_size, 0).decode("utf-8", "replace")


def _sizes(folders: Sequence[str]) -> Dict[str, int]:
    sizes = {}
    for path in (path for folder in folders for path in glob.glob(f"{glob.escape(folder)}/*")):
        with contextlib.suppress(OSError):
            sizes[path] = os.path.getsize(path)
    return sizes


def _watch(child: "subprocess.Popen[bytes]", output: IO[bytes], folders: Sequence[str], limit: float) -> Optional[int]:
    """Its status, or None once it has neither printed nor received anything for too long."""
    seen, since = None, time.monotonic()
    while True:
        with contextlib.suppress(subprocess.TimeoutExpired):
            return child.wait(1)
        printed = _printed(output)
        if _DPKG_AT_WORK.search(printed):
            return child.wait()
        progress = printed, _sizes(folders)
        if progress != seen:
            seen, since = progress, time.monotonic()
        elif time.monotonic() - since > limit:
            end_group(child)
            return None


def run_fetching(
    options: Sequence[str], arguments: Sequence[str], cwd: str = "/", limit: float = STALL_SECONDS
) -> Finished:
    """An apt-get that downloads. One that stalls is started once more, and resumes its files."""
    places = run("apt-config", *options, "shell", "L", "Dir::State::lists/d", "A", "Dir::Cache::archives/d").output
    folders = [cwd, *(f"{place}partial" for place in re.findall(r"^[LA]='(.*)'$", places, re.MULTILINE))]
    for _ in range(2):
        with tempfile.TemporaryFile() as output:
            child = start_child(["apt-get", *options, *arguments], None, {**PLAIN_ENGLISH, **_UNATTENDED}, output, cwd)
            status, printed = _watch(child, output, folders, limit), _printed(output)
        if status is not None:
            return Finished(status, printed)
    raise Refusal(
        f"apt stalled twice in a download, for {limit:g} seconds each time, and was ended. Its last words were:\n"
        f"{last_lines(without_secrets(printed), 3)}\nCheck the board's network and apt's proxy, and run again."
    )

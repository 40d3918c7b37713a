"""A build's folder on a board, and how far the build in it has come. docs/internals.md describes its files."""

import contextlib
import fcntl
import glob
import json
import os
import re
import shutil
import time
from typing import Dict, List, NamedTuple, Optional, Set, cast

from .._base.changes import write_atomically
from .._base.errors import last_lines
from .._base.guarded_paths import holding_file, holding_folder, remove_entry, remove_if_empty, remove_users_folder
from .._base.hashes import file_sha256
from .._base.typed import TypedDict
from .._system.filesystems import bytes_under

STATUS_FORMAT = 1
_STATES = ("new", "running", "interrupted", "failed", "done")
_STATUS_TYPES = {
    **{"step": str, "notes": list, "seen": list, "is_spoiled": bool},
    **{"jobs": int, "log_start": int, "started": float},
}
_READ_BYTES = 4 << 20
_PROGRESS = re.compile(r"^\s*\[ *(\d+/\d+|\d+%)\]", re.MULTILINE)
_TROUBLE = re.compile(r"\berror\b ?\w*:|Error\b|fatal|Killed|No space left|undefined reference|cannot find -l")


class BuildResult(TypedDict):
    path: str
    sha256: str


class BuildStatus(TypedDict, total=False):
    """A new build has only a state."""

    format: int
    state: str
    step: str
    notes: List[str]
    seen: List[str]
    is_spoiled: bool
    jobs: int
    log_start: int
    started: float
    reason: Optional[str]
    is_unrecorded: bool
    # What wait adds, once it is done, while it runs, and where it has stopped.
    results: List[BuildResult]
    progress: Optional[str]
    seconds: float
    lines: str


class BuildFolder:
    def __init__(self, path: str) -> None:
        self.path = path
        self.log = self.file("build.log")
        self.environment = os.path.join(os.path.dirname(path), ".environments", os.path.basename(path))

    def file(self, name: str) -> str:
        return os.path.join(self.path, name)

    def _is_locked(self) -> bool:
        try:
            with holding_file(self.file("lock")) as held, open(held) as lock:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        except OSError:
            pass
        return False

    def _recorded(self) -> Optional[BuildStatus]:
        """The file is the user's, so it counts only in the shape that a runner gives it."""
        with contextlib.suppress(OSError, ValueError, TypeError, KeyError, RecursionError):
            with holding_file(self.file("status.json")) as held, open(held, encoding="utf-8") as file:
                status = dict(json.loads(file.read(_READ_BYTES)))
            is_whole = status["state"] == "new" or all(isinstance(status[k], kind) for k, kind in _STATUS_TYPES.items())
            if status["format"] == STATUS_FORMAT and status["state"] in _STATES and is_whole:
                return cast(BuildStatus, status)
        return None

    def _seen_from_outside(self) -> BuildStatus:
        """Without a record. The order is written once the source is whole, so what has been compiled can stay."""
        if not os.path.lexists(self.file("order.json")):
            return {"state": "new"}
        return {
            "step": "Compile",
            "notes": [],
            "seen": [],
            "is_spoiled": False,
            "jobs": 0,
            "log_start": 0,
            "state": "running",
            "started": time.time(),
            "is_unrecorded": True,
        }

    def status(self) -> BuildStatus:
        """state is new, running, interrupted, failed or done."""
        is_locked = self._is_locked()  # First: a runner writes its last status before it lets go.
        status = self._recorded() or self._seen_from_outside()
        return {**status, "state": "interrupted"} if status["state"] == "running" and not is_locked else status

    def runner_pid(self) -> Optional[int]:
        """From the kernel: a number in the user's status file could have root kill any process."""
        wanted = [os.fsencode(word) for word in ("-I", self.file("runner.py"), self.path)]
        for pid in filter(str.isdigit, os.listdir("/proc")):
            with contextlib.suppress(OSError), open(f"/proc/{pid}/cmdline", "rb") as command:
                if command.read().split(b"\0")[1:4] == wanted:
                    return int(pid)
        return None

    def signs_in_log(self, signs: List[List[str]]) -> List[str]:
        """Those of the patterns that a line of the log fits."""
        found: Set[str] = set()
        with contextlib.suppress(FileNotFoundError), open(self.log, encoding="utf-8", errors="replace") as log:
            for line in log:
                found |= {pattern for pattern, _ in signs if re.search(pattern, line.rstrip())}
        return sorted(found)

    def write_status(self, status: BuildStatus) -> None:
        write_atomically(self.file("status.json"), json.dumps(dict(status, format=STATUS_FORMAT)))

    def _log_since(self, start: int, most: int) -> str:
        with contextlib.suppress(FileNotFoundError), open(self.log, "rb") as log:
            log.seek(max(start, os.fstat(log.fileno()).st_size - most))
            return log.read().decode("utf-8", "replace")
        return ""

    def results(self, pattern: str) -> List[str]:
        return sorted(glob.glob(os.path.join(glob.escape(self.path), pattern)))

    def wait(self, seconds: float, result_pattern: str) -> BuildStatus:
        deadline = time.monotonic() + seconds
        while self.status()["state"] == "running" and time.monotonic() < deadline:
            time.sleep(0.5)
        status = self.status()
        if status["state"] == "done":
            paths = self.results(result_pattern)
            return {**status, "results": [{"path": path, "sha256": file_sha256(path)} for path in paths]}
        if status["state"] == "running":
            counts = _PROGRESS.findall(self._log_since(status["log_start"], 1 << 18))
            return {**status, "progress": counts[-1] if counts else None, "seconds": time.time() - status["started"]}
        return {**status, "lines": telling_lines(self._log_since(status.get("log_start", 0), _READ_BYTES))}

    def spoil(self, reason: str) -> None:
        """Keeps the log, and nothing that could be taken for a result."""
        self.write_status({**self.status(), "state": "failed", "reason": reason, "is_spoiled": True})
        for name in ("out", "source"):
            shutil.rmtree(self.file(name), ignore_errors=True)

    def size(self) -> int:
        return bytes_under(self.path) + bytes_under(self.environment)

    def remove(self) -> None:
        """Run by root. The order and the status go first, so that a half-removed folder is not taken for a build."""
        with contextlib.suppress(FileNotFoundError), holding_folder(self.path) as folder:
            for name in ("order.json", "status.json"):
                remove_entry(folder, name)
        for path in (self.environment, self.path):
            remove_users_folder(path)
        remove_if_empty(os.path.dirname(self.environment))


def telling_lines(log: str) -> str:
    """The first errors, which cause the rest, and then how it ended."""
    lines = [line.strip() for line in log.splitlines() if line.strip()]
    errors = [line[:300] for line in dict.fromkeys(lines[:-5]) if _TROUBLE.search(line[:1000])][:8]
    return "\n".join([*errors, *(["..."] if errors else []), last_lines("\n".join(lines[-5:]))]).strip()


def kin_of(folder: BuildFolder) -> List[BuildFolder]:
    """Builds of the same thing with other settings."""
    others = (other for other in build_folders(os.path.dirname(folder.path)).values() if other.path != folder.path)
    return [other for other in others if other.path.rpartition("-")[0] == folder.path.rpartition("-")[0]]


def build_folders(parent: str) -> Dict[str, BuildFolder]:
    names = os.listdir(parent) if os.path.isdir(parent) else []
    return {name: BuildFolder(os.path.join(parent, name)) for name in sorted(names) if name != ".environments"}


class Begun(NamedTuple):
    state: str
    bytes: int


def describe_builds(parent: str) -> Dict[str, Begun]:
    """For the plan. A running build's files come and go, so they are not counted."""
    states = {name: (folder, folder.status()["state"]) for name, folder in build_folders(parent).items()}
    return {name: Begun(state, 0 if state == "running" else folder.size()) for name, (folder, state) in states.items()}

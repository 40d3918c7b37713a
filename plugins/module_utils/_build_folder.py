"""A build's folder on a board, and how far the build in it has come. docs/internals.md describes its files."""

import contextlib
import fcntl
import glob
import json
import os
import re
import shutil
import time
from typing import Any, Dict, List

from ._changes import read_text, write_atomically
from ._errors import last_lines
from ._filesystems import bytes_under
from ._hashes import file_sha256

STATUS_FORMAT = 1
_READ_BYTES = 4 << 20
_PROGRESS = re.compile(r"^\s*\[ *(\d+/\d+|\d+%)\]", re.MULTILINE)
_TROUBLE = re.compile(r"\berror\b ?\w*:|Error\b|fatal|Killed|No space left|undefined reference|cannot find -l")


class BuildFolder:
    def __init__(self, path: str) -> None:
        self.path = path
        self.log = self.file("build.log")

    def file(self, name: str) -> str:
        return os.path.join(self.path, name)

    def _is_locked(self) -> bool:
        try:
            with open(self.file("lock")) as lock:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        except OSError:
            pass
        return False

    def status(self) -> Dict[str, Any]:
        """state is new, running, interrupted, failed or done."""
        is_locked = self._is_locked()  # First: a runner writes its last status before it lets go.
        with contextlib.suppress(OSError, ValueError, TypeError, KeyError):
            status = dict(json.loads(read_text(self.file("status.json")) or ""))
            if status["format"] == STATUS_FORMAT:
                return dict(status, state="interrupted") if status["state"] == "running" and not is_locked else status
        return {"state": "new"}

    def write_status(self, status: Dict[str, Any]) -> None:
        write_atomically(self.file("status.json"), json.dumps(dict(status, format=STATUS_FORMAT)))

    def _log_since(self, start: int, most: int) -> str:
        with contextlib.suppress(FileNotFoundError), open(self.log, "rb") as log:
            log.seek(max(start, os.fstat(log.fileno()).st_size - most))
            return log.read().decode("utf-8", "replace")
        return ""

    def results(self, pattern: str) -> List[str]:
        return sorted(glob.glob(os.path.join(glob.escape(self.path), pattern)))

    def wait(self, seconds: float, result_pattern: str) -> Dict[str, Any]:
        deadline = time.monotonic() + seconds
        while self.status()["state"] == "running" and time.monotonic() < deadline:
            time.sleep(0.5)
        status = self.status()
        if status["state"] == "done":
            paths = self.results(result_pattern)
            return dict(status, results=[{"path": path, "sha256": file_sha256(path)} for path in paths])
        if status["state"] == "running":
            counts = _PROGRESS.findall(self._log_since(status["log_start"], 1 << 18))
            return dict(status, progress=counts[-1] if counts else None, seconds=time.time() - status["started"])
        return dict(status, lines=telling_lines(self._log_since(status.get("log_start", 0), _READ_BYTES)))

    def spoil(self, reason: str) -> None:
        """Keeps the log, and nothing that could be taken for a result."""
        self.write_status(dict(self.status(), state="failed", reason=reason, is_spoiled=True))
        for name in ("out", "source"):
            shutil.rmtree(self.file(name), ignore_errors=True)

    def remove(self) -> None:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(self.file("status.json"))  # First, so that a half-removed folder is not taken for a build.
        shutil.rmtree(self.path, ignore_errors=True)


def telling_lines(log: str) -> str:
    """The first errors, which cause the rest, and then how it ended."""
    lines = [line.strip() for line in log.splitlines() if line.strip()]
    errors = [line[:300] for line in dict.fromkeys(lines[:-5]) if _TROUBLE.search(line[:1000])][:8]
    return "\n".join([*errors, *(["..."] if errors else []), last_lines("\n".join(lines[-5:]))]).strip()


def build_folders(parent: str) -> Dict[str, BuildFolder]:
    names = os.listdir(parent) if os.path.isdir(parent) else []
    return {name: BuildFolder(os.path.join(parent, name)) for name in sorted(names)}


def describe_builds(parent: str) -> Dict[str, Dict[str, Any]]:
    """For the plan. A running build's files come and go, so they are not counted."""
    states = {name: (folder, folder.status()["state"]) for name, folder in build_folders(parent).items()}
    return {
        name: {"state": state, "bytes": 0 if state == "running" else bytes_under(folder.path)}
        for name, (folder, state) in states.items()
    }

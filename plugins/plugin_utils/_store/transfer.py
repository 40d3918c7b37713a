"""A download as the store sees it: with progress, and with a part that a later try or run carries on."""

import errno
import json
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TypedDict, cast

from ...module_utils._base.addresses import split_login
from ...module_utils._base.errors import Refusal, last_lines
from ...module_utils._base.hashes import file_sha256
from .progress import progress

MAX_FILE_BYTES = 8 << 30
HEADWAY_BYTES = 1 << 20  # A try that gained this much is carried on at once, and not counted as a retry.


class Interrupted(Refusal):
    """The same address may work in a moment."""


class _Said(TypedDict, total=False):
    """The fields of the lines that download.py writes."""

    resumed_at: int
    takes_ranges: bool
    is_identified: bool
    received: int
    total: int | None
    rate: float
    problem: str | None
    may_pass: bool
    is_disk_full: bool
    sha256: str | None


@dataclass(frozen=True)
class Transfer:
    filename: str
    expected: str | None
    part: Path
    timeout: int
    say: Callable[[str], None]

    def _size(self) -> int:
        return self.part.stat().st_size if self.part.exists() else 0

    def discard(self) -> None:
        for path in (self.part, Path(f"{self.part}.json")):
            path.unlink(missing_ok=True)

    def _show(self, line: _Said) -> None:
        if line.get("resumed_at"):
            self.say(f"{self.filename}: resuming after {line['resumed_at']:,} bytes")
        if "received" in line:
            self.say(progress(self.filename, line["received"], line["total"], line["rate"]))

    def _try(self, url: str) -> _Said:
        """All that the program said. The address goes by pipe, so that no list of processes shows it."""
        bare, login = split_login(url)
        order = {"url": bare, "login": login, "part": str(self.part), "has_hash": bool(self.expected)}
        program = [sys.executable, "-I", str(Path(__file__).with_name("download.py"))]
        said: _Said = {}
        other = ""
        with subprocess.Popen(
            program, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ) as child:
            with cast(IO[str], child.stdin) as pipe:
                json.dump({**order, "limit": MAX_FILE_BYTES, "timeout": self.timeout}, pipe)
            for line in cast(IO[str], child.stdout):
                if line.startswith("{"):
                    said.update(fields := json.loads(line))
                    self._show(fields)
                else:
                    other = line
        if "problem" not in said:
            raise Refusal(last_lines(other) or f"the download was ended with status {child.returncode}")
        return said

    def _complete(self, url: str) -> str | None:
        """Returns the hash of a file that came in one piece."""
        while True:
            before, said = self._size(), self._try(url)
            if not said["problem"]:
                return str(said["sha256"]) if said["sha256"] else None
            if said["is_disk_full"]:
                self.discard()
                raise OSError(errno.ENOSPC, said["problem"])
            if not (0 < self._size() <= MAX_FILE_BYTES and said.get("is_identified", True)):
                self.discard()
            carries_on = said.get("takes_ranges") and said["resumed_at"] == before
            if not (said["may_pass"] and carries_on and self._size() >= before + HEADWAY_BYTES):
                raise (Interrupted if said["may_pass"] else Refusal)(said["problem"])

    def download(self, url: str, target: Path) -> str | None:
        """Returns the file's hash, where that is known without reading it again."""
        sha256 = self._complete(url)
        if not sha256 and self.expected and (sha256 := file_sha256(str(self.part))) != self.expected:
            self.say(f"{self.filename}: its pieces do not add up, so it is fetched whole")
            self.discard()
            sha256 = self._complete(url)
        self.part.rename(target)
        self.discard()
        return sha256

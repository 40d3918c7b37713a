"""One run's dealings with one name of its inventory: who it is, and what it remembers from task to task."""

import contextlib
import getpass
import multiprocessing
import os
import socket
from pathlib import Path

from ...module_utils._base.changes import read_text, write_atomically
from ...module_utils._base.processes import is_running, started_at
from ...module_utils._process.turn import Card
from .._store.store import digest_of


def _this_machine() -> str:
    """The same wherever a process id and a path mean the same. Containers may share a host's name."""
    parts = [socket.gethostname()]
    with contextlib.suppress(OSError):
        parts += [os.readlink(f"/proc/self/ns/{kind}") for kind in ("pid", "mnt")]
        parts.append(Path("/proc/sys/kernel/random/boot_id").read_text())
    return digest_of(parts)[:16]


def _this_user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return f"uid {os.getuid()}"


class Writer:
    def __init__(self, run_folder: str, play: str, board: str) -> None:
        machine, pid = _this_machine(), (multiprocessing.parent_process() or multiprocessing.current_process()).pid
        self.id = digest_of([machine, run_folder, board])[:16]
        self._seen, self._holds = (Path(run_folder, f"jetson-{self.id}.{kind}") for kind in ("seen", "holds"))
        self.card: Card = {
            "id": self.id,
            "play": play,
            "board": board,
            "who": f"{_this_user()} on {socket.gethostname()}",
            "machine": machine,
            "pid": pid or 0,
            "started": started_at(pid or 0),
            "token": str(self._holds),
        }

    @property
    def seen(self) -> str | None:
        """The board's mark when this run first relied on what it found there."""
        return read_text(str(self._seen))

    def remember(self, mark: str) -> None:
        if self.seen is None:
            write_atomically(str(self._seen), mark)

    @property
    def holds(self) -> bool:
        return self._holds.exists()

    def hold(self) -> None:
        self._holds.touch()

    def let_go(self) -> None:
        self._holds.unlink(missing_ok=True)

    @property
    def is_orphaned(self) -> bool:
        """A worker outlives an ansible-playbook that was killed."""
        return self.card["started"] is None

    def _is_same_run(self, other: Card) -> bool:
        return all(other[key] == self.card[key] for key in ("machine", "pid", "started"))

    def is_twin(self, other: Card) -> bool:
        """Another name in the same play. Different plays may well know one board by different names."""
        return self._is_same_run(other) and other["play"] == self.card["play"]

    def finds_holding(self, other: Card) -> bool | None:
        """None for a run on another controller, which cannot be asked."""
        if other["machine"] != self.card["machine"]:
            return None
        if self._is_same_run(other):
            return False
        try:
            os.stat(other["token"])
        except FileNotFoundError:
            return False
        except PermissionError:
            pass  # Another user's run.
        return is_running(other["pid"], other["started"])

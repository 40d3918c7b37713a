"""How workers reach our callbacks: through files in the run's own folder.

A task's result would be lost with a connection, and Ansible would print it whole beside a failure.
"""

import contextlib
import os
import pickle
from pathlib import Path
from typing import Any

from .._store.folder_lock import alone_in
from .._store.store import digest_of


class Mailbox:
    def __init__(self, run_folder: str, name: str) -> None:
        self._file = Path(run_folder, "jetson-mail", digest_of(name))

    def open(self) -> None:
        with alone_in(self._file.parent):
            self._file.touch()

    def close(self) -> None:
        self._file.unlink(missing_ok=True)

    @property
    def is_open(self) -> bool:
        return self._file.exists()

    def post(self, letter: Any) -> None:
        with alone_in(self._file.parent), self._file.open("ab") as file:
            pickle.dump(letter, file)

    def take(self) -> list[Any]:
        letters: list[Any] = []
        if self.is_open and self._file.stat().st_size:
            with alone_in(self._file.parent), self._file.open("rb") as file:
                with contextlib.suppress(EOFError, pickle.UnpicklingError):
                    while True:
                        letters.append(pickle.load(file))
                os.truncate(self._file, 0)
        return letters


def reports_of(run_folder: str, board: str) -> Mailbox:
    return Mailbox(run_folder, f"reports of {board}")


def live_lines(run_folder: str) -> Mailbox:
    """It is open while the callback brief shows them."""
    return Mailbox(run_folder, "live")

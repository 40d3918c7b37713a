"""Carries files between the store and a board."""

import errno
import posixpath
import shutil
from collections.abc import Sequence
from pathlib import Path

from ...module_utils._base.errors import Refusal
from ...module_utils._model.places import FileRef, Need
from ...module_utils._model.plan import Plan
from .._store.store import Store
from .board import Board


def bring_back(board: Board, remote: str, local: Path, size: int) -> None:
    """The connection's own error for a full disk would not say which side is full."""
    if size > shutil.disk_usage(local.parent).free:
        raise OSError(errno.ENOSPC, f"{size:,} bytes are needed")
    board.fetch(remote, local, size)


def unpacks_ahead(board: Board, plan: Plan) -> bool:
    """Only where the files can then be moved: they must be the environment's user's, and on its filesystem."""
    room = board.record.current.knowledge.survey.room
    return board.playbook != "bundle" and plan.login == plan.user and room["staging"].device == room["storage"].device


class Carrier:
    def __init__(self, board: Board, store: Store, python: str | None = None) -> None:
        """With one of the board's Pythons, a wheel is unpacked as it arrives."""
        self.store, self._put = store, board.sender(python)

    def send(self, need: Need, files: Sequence[FileRef] | None = None) -> None:
        """By default, those that the board has asked for."""
        for file in need.files if files is None else files:
            if file.sha256 and need.staged.get(file.filename) == file.sha256:
                continue
            if not file.sha256 or not self.store.path_of(file.sha256).is_file():
                raise Refusal(
                    f"{file.filename} is needed but was not fetched: something changed during the run. Run again."
                )
            self._put(self.store.path_of(file.sha256), posixpath.join(need.inbox, file.filename))

"""Carries files between the controller and a board."""

import copy
import errno
import posixpath
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ...module_utils._base.errors import Refusal
from .._ansible import ssh_stream
from .._ansible.action import BoardAction
from .._store.store import Store


def put(connection: Any, local: Path, remote: str) -> None:
    if connection.transport == "ssh":
        ssh_stream.put(connection, local, remote)
    else:
        connection.put_file(str(local), remote)


def fetch(connection: Any, remote: str, local: Path) -> None:
    if connection.transport == "ssh":
        ssh_stream.fetch(connection, remote, local)
    else:
        connection.fetch_file(remote, str(local))


def hand_over(action: BoardAction, name: str, text: str) -> str:
    """Puts text that must stay out of a module's logged arguments into the task's private folder on the board."""
    folder = action._connection._shell.tmpdir or action._make_tmp_path()
    remote = posixpath.join(folder, name)
    with tempfile.TemporaryDirectory() as here:
        Path(here, name).write_text(text, encoding="utf-8")
        put(action._connection, Path(here, name), remote)
    return remote


def bring_back(action: BoardAction, remote: str, local: Path, size: int) -> None:
    """The connection's own error for a full disk would not say which side is full."""
    if size > shutil.disk_usage(local.parent).free:
        raise OSError(errno.ENOSPC, f"{size:,} bytes are needed")
    fetch(action._connection, remote, local)


class Carrier:
    def __init__(self, action: BoardAction, store: Store) -> None:
        self.store = store
        # The connection keeps the state of a call on itself, and a file may be under way while a module runs.
        self._connection = copy.copy(action._connection)

    def send(self, files: Sequence[Mapping[str, str]], prepared: Mapping[str, Any]) -> None:
        for file in files:
            if prepared["staged"].get(file["filename"]) == file["sha256"]:
                continue
            if not file["sha256"] or not self.store.path_of(file["sha256"]).is_file():
                raise Refusal(
                    f"{file['filename']} is needed but was not fetched: something changed during the run. Run again."
                )
            destination = posixpath.join(prepared["inbox"], file["filename"])
            put(self._connection, self.store.path_of(file["sha256"]), destination)

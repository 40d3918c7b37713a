"""Resolve, store, send, install: carries files between the store and the steps of the module _torch_env."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ..module_utils._distributions import wheel_identity
from ..module_utils._errors import Refusal
from ..module_utils._versions import leading
from ._action import BoardAction
from ._store import Store


class Installer:
    def __init__(self, action: BoardAction, store: Store) -> None:
        self.action, self.store = action, store

    def send(self, files: Sequence[Mapping[str, str]], prepared: Mapping[str, Any]) -> None:
        for file in files:
            if prepared["staged"].get(file["filename"]) == file["sha256"]:
                continue
            if not file["sha256"] or not self.store.path_of(file["sha256"]).is_file():
                raise Refusal(
                    f"{file['filename']} is needed but was not fetched: something changed during the run. Run again."
                )
            destination = posixpath.join(prepared["inbox"], file["filename"])
            self.action._connection.put_file(str(self.store.path_of(file["sha256"])), destination)

    def _resolve_here(self, plan: Mapping[str, Any], prepared: dict[str, Any], folder: Path) -> list[dict[str, str]]:
        self.action.say("Resolving the Python dependencies for every board of this kind")
        resolved = self.action.run_module("_torch_env", plan=plan, step="resolve")
        for file in resolved["files"]:
            if not re.fullmatch(r"\w[\w.+!-]*\.whl [0-9a-f]{64}", f"{file['filename']} {file['sha256']}"):
                raise Refusal(f"pip left {file['filename']!r}, which is not a wheel.")
            self.action._connection.fetch_file(
                posixpath.join(resolved["folder"], file["filename"]), str(folder / file["sha256"])
            )
            prepared["staged"][file["filename"]] = file["sha256"]
        return list(resolved["files"])

    def converge(self, plan: Mapping[str, Any], facts: Mapping[str, Any]) -> dict[str, Any]:
        """Returns the answer of the module's last step."""
        prepared = self.action.run_module("_torch_env", plan=plan, step="prepare")
        if not prepared["pending"]:
            return prepared
        self.send(prepared["files"], prepared)

        python = plan["python"]
        board = [facts["machine"], facts["l4t"], plan["cuda"]["version"], plan["capability"]]
        kind = [*board, leading(python["version"], 2), python["glibc"], prepared["kind"]]
        dependencies = self.store.dependency_set(kind, partial(self._resolve_here, plan, prepared))
        lacking = [file for file in dependencies if wheel_identity(file["filename"]) not in prepared["present"].items()]
        self.send(lacking, prepared)
        return self.action.run_module("_torch_env", plan=plan, step="install", dependencies=lacking)

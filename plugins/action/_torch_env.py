"""Resolve, store, send, install: carries files between the store and the steps of the module."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ..module_utils._distributions import wheel_identity
from ..module_utils._errors import Refusal
from ..module_utils._versions import leading
from ..plugin_utils._action import BoardAction
from ..plugin_utils._store import Store


class ActionModule(BoardAction):
    def _send(self, store: Store, files: Sequence[Mapping[str, str]], prepared: Mapping[str, Any]) -> None:
        for file in files:
            if prepared["staged"].get(file["filename"]) == file["sha256"]:
                continue
            if not file["sha256"] or not store.path_of(file["sha256"]).is_file():
                raise Refusal(
                    f"{file['filename']} is needed but was not fetched: something changed during the run. Run again."
                )
            destination = posixpath.join(prepared["inbox"], file["filename"])
            self._connection.put_file(str(store.path_of(file["sha256"])), destination)

    def _resolve_here(self, plan: Mapping[str, Any], prepared: dict[str, Any], folder: Path) -> list[dict[str, str]]:
        self.say("Resolving the Python dependencies for every board of this kind")
        resolved = self.run_module("_torch_env", plan=plan, step="resolve")
        for file in resolved["files"]:
            if not re.fullmatch(r"\w[\w.+!-]*\.whl [0-9a-f]{64}", f"{file['filename']} {file['sha256']}"):
                raise Refusal(f"pip left {file['filename']!r}, which is not a wheel.")
            self._connection.fetch_file(
                posixpath.join(resolved["folder"], file["filename"]), str(folder / file["sha256"])
            )
            prepared["staged"][file["filename"]] = file["sha256"]
        return list(resolved["files"])

    def act(self) -> dict[str, Any]:
        earlier = self.registered("__jetson")
        plan, facts = earlier["plan"], earlier["knowledge"]["facts"]
        prepared = self.run_module("_torch_env", plan=plan, step="prepare")
        if not prepared["pending"]:
            return {}
        store = Store(self.read_settings()[0].cache_dir)
        self._send(store, prepared["files"], prepared)

        python = plan["python"]
        board = [facts["machine"], facts["l4t"], plan["cuda"]["version"], plan["capability"]]
        kind = [*board, leading(python["version"], 2), python["glibc"], prepared["kind"]]
        dependencies = store.dependency_set(kind, partial(self._resolve_here, plan, prepared))
        lacking = [file for file in dependencies if wheel_identity(file["filename"]) not in prepared["present"].items()]
        self._send(store, lacking, prepared)
        self.run_module("_torch_env", plan=plan, step="install", dependencies=lacking)
        return {}

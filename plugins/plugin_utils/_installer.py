"""Resolve, store, send, install: carries files between the store and the steps of the module _torch_env."""

import json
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
from ._background import in_background
from ._carrier import Carrier, bring_back, hand_over
from ._records import Files
from ._store import Store


def dependency_kind(plan: Mapping[str, Any], facts: Mapping[str, Any], asked: Mapping[str, Any]) -> list[Any]:
    """asked holds the requirements and constraints, which the board works out."""
    board = [facts["machine"], facts["l4t"], plan["cuda"]["version"], plan["capability"]]
    return [*board, leading(plan["python"]["version"], 2), plan["python"]["glibc"], asked]


class Installer:
    def __init__(self, action: BoardAction, store: Store) -> None:
        self.action, self.store, self.send = action, store, Carrier(action, store).send

    def resolve(
        self, module: str, plan: Mapping[str, Any], kind: Sequence[Any], staged: dict[str, str], folder: Path
    ) -> Files:
        """Has the module's step "resolve" download the wheels, and brings them into the folder."""
        self.action.say("Resolving the Python dependencies for every board of this kind")
        given = self.action.read_settings()[0].secret_addresses
        secrets = {line: given[line] for line in plan["requirements"] if line in given}
        extra = {
            "locked": ["==".join(wheel_identity(file["filename"])) for file in self.store.locked_set(kind) or []],
            "secrets_file": hand_over(self.action, "addresses", json.dumps(secrets)) if secrets else None,
            "network": {"timeout": self.store.network.timeout, "retries": self.store.network.retries},
        }
        resolved = self.action.run_module(module, plan={**plan, **extra}, step="resolve")
        for file in resolved["files"]:
            if not re.fullmatch(r"\w[\w.+!-]*\.whl [0-9a-f]{64}", f"{file['filename']} {file['sha256']}"):
                raise Refusal(f"pip left {file['filename']!r}, which is not a wheel.")
            remote = posixpath.join(resolved["folder"], file["filename"])
            bring_back(self.action, remote, folder / file["sha256"], file.pop("bytes"))
            staged[file["filename"]] = file["sha256"]
        return list(resolved["files"])

    def converge(self, plan: Mapping[str, Any], facts: Mapping[str, Any]) -> dict[str, Any]:
        """Returns the answer of the module's last step."""
        prepared = self.action.run_module("_torch_env", plan=plan, step="prepare")
        if not prepared["pending"]:
            return prepared
        pip = [file for file in prepared["files"] if plan["pip"] and file["sha256"] == plan["pip"]["sha256"]]
        self.send(pip, prepared)

        kind = dependency_kind(plan, facts, prepared["kind"])
        resolve = partial(self.resolve, "_torch_env", plan, kind, prepared["staged"])
        with in_background(self.send, [file for file in prepared["files"] if file not in pip], prepared):
            dependencies = self.store.dependency_set(kind, resolve, self.action.say)
        lacking = [file for file in dependencies if wheel_identity(file["filename"]) not in prepared["present"].items()]
        self.send(lacking, prepared)
        return self.action.run_module("_torch_env", plan=plan, step="install", dependencies=lacking)

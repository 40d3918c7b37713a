"""Resolve, store, send, install: carries files between the store and the steps of the module _torch_env."""

import json
import posixpath
import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ...module_utils._base.errors import Refusal
from ...module_utils._formats.distributions import wheel_identity
from .._ansible.action import BoardAction
from .._plan.dependencies import dependency_kind, wheels_to_install
from .._store.records import Files
from .._store.store import Store
from .background import in_background
from .carrier import Carrier, bring_back, hand_over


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
            "asked": kind[-1],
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

    def prepare(self, plan: Mapping[str, Any], facts: Mapping[str, Any]) -> dict[str, Any]:
        """Where the answer is pending, the board has all its files, and the answer lists the dependencies."""
        prepared = self.action.run_module("_torch_env", plan=plan, step="prepare")
        if not prepared["pending"]:
            return prepared
        pip = [file for file in prepared["files"] if plan["pip"] and file["sha256"] == plan["pip"]["sha256"]]
        self.send(pip, prepared)

        kind = dependency_kind(plan, facts, prepared["asked" if plan["skipped_defaults"] is None else "essentials"])
        resolve = partial(self.resolve, "_torch_env", plan, kind, prepared["staged"])
        with in_background(self.send, [file for file in prepared["files"] if file not in pip], prepared):
            resolved = self.store.dependency_set(kind, resolve, self.action.say) if prepared["inventory"] else []
        dependencies = wheels_to_install(plan, prepared, resolved, self.store) if resolved else []
        self.send(dependencies, prepared)
        return {**prepared, "dependencies": dependencies}

    def install(self, plan: Mapping[str, Any], prepared: Mapping[str, Any]) -> dict[str, Any]:
        return self.action.run_module("_torch_env", plan=plan, step="install", dependencies=prepared["dependencies"])

    def converge(self, plan: Mapping[str, Any], facts: Mapping[str, Any]) -> None:
        """For a build's private environment, which needs no way back."""
        plan = {**plan, "skipped_defaults": None}
        if (prepared := self.prepare(plan, facts))["pending"]:
            self.install(plan, prepared)

"""Runs the checks as the environment's user, and gives the verdict."""

from typing import Any

from ..module_utils._errors import Refusal
from ..module_utils._torch_probe import TIMEOUT_SECONDS
from ..plugin_utils._action import BoardAction
from ..plugin_utils._verdict import judge


class ActionModule(BoardAction):
    def act(self) -> dict[str, Any]:
        settings, plan = self.read_settings()[0], self.registered("__jetson")["plan"]
        venv, user = plan["venv"]["path"], plan["user"]
        probe = self.run_module(
            "_torch_probe", purpose="verify", venv=venv, python_version=plan["python"]["version"], user=user
        )
        required = list(dict.fromkeys([*probe["pair"], *settings.verify_packages]))
        packages = required if settings.verify_packages else list(dict.fromkeys([*required, *probe["others"]]))
        imports = self.run_module(
            "import_facts", python=f"{venv}/bin/python", packages=packages, timeout=TIMEOUT_SECONDS, user=user
        )["ansible_facts"]["jetson_imports"]

        verdict = judge(imports, required, probe["torch"], settings.require_gpu)
        cells = {name: imports[name]["version"] or imports[name]["status"] for name in probe["pair"]}
        self.result["jetson_report"] = {"cells": {**cells, "GPU": verdict.gpu, "Result": "ok"}, "notes": verdict.notes}
        statuses = ", ".join(f"{name} {found['status']}" for name, found in imports.items())
        self.say(f"as {user}: {statuses}; GPU {verdict.gpu}")
        if verdict.failures:
            raise Refusal("\n".join(verdict.failures))
        return {}

"""Examines a board as its user or its service, and makes its entry in the report."""

import time
from typing import Any

from ..module_utils._distributions import PAIR
from ..module_utils._errors import Refusal
from ..plugin_utils._action import BoardAction
from ..plugin_utils._findings import Finding
from ..plugin_utils._plan_text import board_cells
from ..plugin_utils._planner import require_jetson
from ..plugin_utils._settings import DEFAULTS, Settings
from ..plugin_utils._verdict import Examination


class ActionModule(BoardAction):
    def _options(self, settings: Settings) -> dict[str, Any]:
        proof_of_gpu = ["matmul_gpu"] if settings.require_gpu else ["start_gpu"]
        return {
            "user": settings.user or (self.login() if self._connection.become else None),
            "python": settings.verify_python,
            "service": settings.verify_service,
            "venv": settings.venv,
            "venv_is_named": settings.venv != DEFAULTS["jetson_pytorch_venv"],
            "packages": settings.verify_packages,
            "checks": [*settings.verify_checks, "import_torchvision", *proof_of_gpu] if settings.verify_checks else [],
            "import_first": settings.verify_import_first,
            "timeout": settings.verify_timeout,
        }

    def _examine(self, record: dict[str, Any]) -> dict[str, Any]:
        settings, before = self.read_settings()[0], time.time()
        answer = self.run_module("_examine", options=self._options(settings))
        facts = record["facts"] = answer["ansible_facts"]["jetson"]
        require_jetson(facts)
        if answer.get("needs_root"):
            if self._connection.become:
                raise Refusal("Only root can check as that user or service. Let this task become root.")
            return {"needs_root": True}
        imports = answer["ansible_facts"]["jetson_imports"]
        examination = Examination(facts, imports, answer["found"], (before, time.time()), settings.require_gpu)
        record.update(examination.record(), service=settings.verify_service)
        statuses = ", ".join(f"{name} {found['status']}" for name, found in imports.items())
        self.say(f"{record['python']['executable']} as {record['user']}: {statuses}; GPU {record['gpu']}")

        cells = {name: imports[name]["version"] or imports[name]["status"] for name in imports.keys() & PAIR}
        skipped = [check for check in record["checks"] if (check["name"], check["status"]) == ("start_gpu", "skipped")]
        notes = [f"The GPU checks were skipped: {check['reason'].split(':')[0]}." for check in skipped]
        return {"cells": {**cells, "GPU": record["gpu"]}, "notes": [*record["notes"], *notes]}

    def act(self) -> dict[str, Any]:
        """It does not fail: the report is written first, and the next task gives the verdict."""
        record: dict[str, Any] = {"facts": None}
        try:
            shown = self._examine(record)
        except Refusal as refusal:
            shown, record["checks"] = {}, [Finding("verify", "failed", str(refusal)).explained(record["facts"])]
        if shown.get("needs_root"):
            return shown
        cells = {**(board_cells(record["facts"]) if record["facts"] else {}), **shown.get("cells", {})}
        return {"needs_root": False, "jetson_report": {**shown, "cells": cells, "record": record}}

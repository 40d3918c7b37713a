"""Examines a board as its user or its service, and makes its entry in the report."""

from typing import Any

from ..module_utils._base.errors import Refusal
from ..module_utils._formats.distributions import PAIR
from ..plugin_utils._ansible.action import BoardAction
from ..plugin_utils._plan.knowledge import require_jetson
from ..plugin_utils._plan.text import board_cells
from ..plugin_utils._run.examiner import examine, wishes_of
from ..plugin_utils._verdict.findings import Finding


class ActionModule(BoardAction):
    def _examine(self, record: dict[str, Any]) -> dict[str, Any]:
        settings = self.read_settings()[0]
        user = settings.user or (self.login() if self._connection.become else None)
        subject = {"user": user, "python": settings.verify_python, "service": settings.verify_service}
        answer, examination = examine(self, settings, wishes_of(self), **subject)
        facts = record["facts"] = answer["ansible_facts"]["jetson"]
        require_jetson(facts)
        if examination is None:
            if self._connection.become:
                raise Refusal("Only root can check as that user or service. Let this task become root.")
            return {"needs_root": True}
        imports = examination.imports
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

"""Tells the callback where the report goes and who is in it, before any board can fail or be out of reach."""

import uuid
from typing import Any

from ..plugin_utils._ansible.action import BoardAction
from ..plugin_utils._settings.play_variables import refuse_unheeded


class ActionModule(BoardAction):
    _requires_connection = False

    def act(self) -> dict[str, Any]:
        is_first = self.board == self.variables["ansible_play_batch"][0]
        self.result["jetson_report"] = {"boards": list(self.variables["ansible_play_hosts_all"]) if is_first else []}
        self.result["jetson_report"]["folder"] = str(self.report_folder())
        shaping = (self._templar.template(self.variables.get(name)) for name in ("jetson_hosts", "jetson_serial"))
        refuse_unheeded(self._task.get_play(), *shaping)
        return {"token": uuid.uuid4().hex}  # What an earlier play of this run found may no longer hold.

"""Runs a stage of preflight."""

from typing import Any

from ..plugin_utils._ansible.action import BoardAction
from ..plugin_utils._run.preflight import STAGES


class ActionModule(BoardAction):
    def act(self) -> dict[str, Any] | None:
        return STAGES[self._task.args["stage"]](self)

"""Runs a step of the table, or one part of it."""

from ..plugin_utils._ansible.action import BoardAction
from ..plugin_utils._run.steps import run_step


class ActionModule(BoardAction):
    def act(self) -> None:
        run_step(self, **self._task.args)

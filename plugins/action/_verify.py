"""Examines a board as its user or its service, and makes its entry in the report."""

from ..plugin_utils._ansible.action import BoardAction
from ..plugin_utils._run.examiner import verify


class ActionModule(BoardAction):
    def act(self) -> None:
        verify(self)

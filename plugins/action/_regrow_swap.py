"""Gives the swap file the room that the install no longer needs."""

from ..plugin_utils._ansible.action import BoardAction
from ..plugin_utils._run.steps import regrow_swap


class ActionModule(BoardAction):
    def act(self) -> None:
        regrow_swap(self)

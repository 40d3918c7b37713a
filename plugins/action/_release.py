"""Lets other runs at a board that this one has changed. Otherwise it makes no connection, and so needs no sudo."""

from typing import Any

from ..plugin_utils._ansible.action import BoardAction


class ActionModule(BoardAction):
    def act(self) -> dict[str, Any]:
        self.release_board()
        return {}

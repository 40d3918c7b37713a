"""Lets other runs at a board that this one has changed. Otherwise it makes no connection, and so needs no sudo."""

from ..plugin_utils._ansible.action import BoardAction


class ActionModule(BoardAction):
    def act(self) -> None:
        self.release_board()

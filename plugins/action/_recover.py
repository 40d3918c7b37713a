"""Settles an upgrade or a rollback that was cut off, before anything can refuse the board and leave it so."""

from typing import Any

from ..module_utils._restore_point import PENDING, PREVIOUS
from ..plugin_utils._action import BoardAction
from ..plugin_utils._upgrade import Upgrade


class ActionModule(BoardAction):
    def act(self) -> dict[str, Any]:
        earlier = self.registered("__jetson")
        venv, upgrade = earlier["knowledge"]["survey"]["venv"], Upgrade(self, earlier["plan"])
        pending = venv["restore_points"].get(PENDING)
        if pending and not (pending["is_restoring"] or venv["state"]["installing"]):
            self.say("Checking an upgrade that was installed and not yet checked")
            upgrade.judge(pending["passed"])
        else:
            self.say(f"An earlier run was cut off, so {upgrade.undo(PENDING if pending else PREVIOUS)} came back first")
        return {}

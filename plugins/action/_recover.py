"""Settles a change that was cut off and mends a broken environment, before anything can refuse the board."""

from typing import Any

from ..module_utils._environment.restore_point import PENDING
from ..plugin_utils._ansible.action import BoardAction
from ..plugin_utils._run.upgrade import Upgrade


class ActionModule(BoardAction):
    def act(self) -> dict[str, Any]:
        earlier = self.registered("__jetson")
        venv, upgrade = earlier["knowledge"]["survey"]["venv"], Upgrade(self, earlier["plan"])
        if venv["needs_repair"]:
            self.run_module("_restore", plan=earlier["plan"], step="repair")
        for name, point in venv["restore_points"].items():
            if point["is_restoring"] or (name == PENDING and venv["state"]["installing"]):
                self.say(f"An earlier run was cut off, so {upgrade.undo(name)} came back first")
            elif name == PENDING:
                self.say("Checking a change that was installed and not yet checked")
                if problems := upgrade.problems(point["passed"]):
                    back = upgrade.undo()
                    self.warn(f"An earlier run's change failed its checks, so {back} came back. {' '.join(problems)}")
        return {}

"""Brings the environment to its plan, with a way back where that replaces a working pair."""

from typing import Any

from ..module_utils._distributions import PAIR
from ..module_utils._errors import Refusal
from ..plugin_utils._action import BoardAction
from ..plugin_utils._installer import Installer
from ..plugin_utils._upgrade import Upgrade


class ActionModule(BoardAction):
    def act(self) -> dict[str, Any]:
        earlier = self.registered("__jetson")
        plan, knowledge, upgrade = earlier["plan"], earlier["knowledge"], Upgrade(self, earlier["plan"])
        replaces = "torch" in knowledge["survey"]["venv"]["packages"] and plan["install"].keys() & PAIR
        passed = upgrade.passing_now() if replaces and not self._task.check_mode else None
        try:
            installer = Installer(self, self.read_settings()[0].store(knowledge["facts"]))
            done = installer.converge({**plan, "passed_before": passed}, knowledge["facts"])
        except Refusal as refusal:
            raise upgrade.undone_for(str(refusal)) if passed else refusal from None
        if problem := done.get("unfit_torchvision"):
            self.warn(f"The prebuilt torchvision does not work with this torch ({problem}), so one is compiled.")
            upgrade.undo()  # The old pair serves until then.
        elif passed:
            upgrade.judge(passed)
        return {"needs_torchvision": bool(problem)}

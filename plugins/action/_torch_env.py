"""Brings the environment to its plan."""

from typing import Any

from ..plugin_utils._action import BoardAction
from ..plugin_utils._installer import Installer


class ActionModule(BoardAction):
    def act(self) -> dict[str, Any]:
        earlier, store = self.registered("__jetson"), self.read_settings()[0].store()
        done = Installer(self, store).converge(earlier["plan"], earlier["knowledge"]["facts"])
        if problem := done.get("unfit_torchvision"):
            self.warn(f"The prebuilt torchvision does not work with this torch ({problem}), so one is compiled.")
        return {"needs_torchvision": bool(problem)}

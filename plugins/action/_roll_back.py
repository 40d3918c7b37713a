"""Puts back the pair from before the last upgrade."""

from typing import Any

from ..module_utils._distributions import PAIR
from ..module_utils._in_use import refuse_in_use
from ..module_utils._restore_point import PENDING, PREVIOUS
from ..plugin_utils._action import BoardAction
from ..plugin_utils._upgrade import Upgrade


class ActionModule(BoardAction):
    def act(self) -> dict[str, Any]:
        earlier = self.registered("__jetson")
        plan, venv = earlier["plan"], earlier["knowledge"]["survey"]["venv"]
        point = next((name for name in (PENDING, PREVIOUS) if name in venv["restore_points"]), None)
        if point is None:
            note = f"{venv['path']} has no restore point, so it stays as it is. An upgrade makes one, for one use."
        else:
            if not (plan["replace_in_use"] or venv["restore_points"][point]["is_restoring"]):
                refuse_in_use(PAIR, venv["in_use"])
            back = Upgrade(self, plan).undo(point)
            note = (
                f"The environment {'would have' if self._task.check_mode else 'has'} {back} again. While "
                "jetson_pytorch_version or jetson_pytorch_build asks for another, site.yml upgrades it again."
            )
        self.say(note)
        return {"jetson_report": {"notes": [note]}}

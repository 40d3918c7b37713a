"""Clears a board on which no role would change anything, so that site.yml can leave those roles out."""

from typing import Any

from ..plugin_utils._action import BoardAction
from ..plugin_utils._plan_result import handed_on


class ActionModule(BoardAction):
    def act(self) -> dict[str, Any]:
        earlier = self.registered("__jetson")
        plan = earlier["plan"]
        has_work = plan["install"] or plan["builds"] or plan["awaited_mount"] or not plan["venv"]["exists"]
        if has_work or not self.variables.get("__jetson_rehearses"):
            return handed_on(earlier)
        rehearsed = self.run_module("_look", step="rehearse", options=plan)
        for caution in rehearsed["cautions"] if rehearsed["is_settled"] else []:
            self.warn(caution)
        return {**handed_on(earlier), "cleared": rehearsed["is_settled"], "is_settled": rehearsed["is_settled"]}

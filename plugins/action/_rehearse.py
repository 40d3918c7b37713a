"""Clears a board on which no role would change anything, so that site.yml can leave those roles out."""

from typing import Any

from ..plugin_utils._ansible.action import BoardAction
from ..plugin_utils._run.plan_result import handed_on


class ActionModule(BoardAction):
    def act(self) -> dict[str, Any]:
        earlier = self.registered("__jetson")
        plan = earlier["plan"]
        has_work = plan["install"] or plan["builds"] or plan["awaited_mount"] or plan["cuda"]["apt"]
        token = self.variables.get("__jetson_rehearses") and self.registered("__jetson_play").get("token")
        if has_work or not (token and plan["venv"]["exists"]):
            return handed_on(earlier)
        rehearsed = self.run_module("_look", step="rehearse", options=plan)
        if not rehearsed["is_settled"]:
            return handed_on(earlier)
        for caution in rehearsed["cautions"]:
            self.warn(caution)
        return {**handed_on(earlier), "cleared": True, "settled_in": token}

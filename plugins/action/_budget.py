"""Refuses a board that has too little space or memory or cannot have its swap, and otherwise clears it for changes."""

from typing import Any

from ..module_utils._swap_scan import Swap
from ..plugin_utils._action import BoardAction
from ..plugin_utils._budget import needs, refuse_lack_of_memory, refuse_shortfall, reserve_beside, room_after_swap
from ..plugin_utils._election import elect, pending_builds
from ..plugin_utils._plan_result import handed_on


class ActionModule(BoardAction):
    def _own_builds(self, lines: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """Those that this board is elected for, and those that no board of its kind has room for."""
        boards = self.variables["ansible_play_batch"] if lines else []
        others = {str(name): pending_builds(self.variables["hostvars"][name]) for name in boards}
        own = []
        for line in lines:
            kind = {name: other for name, its in others.items() for other in its if other["key"] == line["key"]}
            builder = elect({**kind, self.board: line})
            own += [line] if builder == self.board or not kind[builder]["fits"] else []
        return own

    def act(self) -> dict[str, Any]:
        earlier = self.registered("__jetson")
        plan, survey = earlier["plan"], earlier["knowledge"]["survey"]
        files, own = list(earlier["knowledge"]["files"].values()), self._own_builds(plan["builds"])
        plan["swap"]["build"] = any(line["kind"] == "torch" for line in own)
        wanted = needs(plan, files, earlier["apt"] or self.registered("__jetson_apt"), survey["staged_bytes"], own)
        room, reserve = survey["room"], 0
        if survey["storage"]["swap"]:
            swap = Swap.from_data(survey["storage"]["swap"])
            reserve = reserve_beside(swap, wanted, room)
            wish = self.read_settings()[0].swap_wish(reserve, plan["swap"]["build"])
            room = room_after_swap(swap, wish, room)
            refuse_lack_of_memory(own, swap, wish)
        refuse_shortfall(wanted, room)
        return {**handed_on(earlier), "cleared": True, "reserve": reserve}

"""Refuses a board that has too little space or cannot have its swap, and otherwise clears it for changes."""

from typing import Any

from ..module_utils._swap_scan import Swap
from ..plugin_utils._action import BoardAction
from ..plugin_utils._budget import needs, refuse_shortfall, reserve_beside, room_after_swap
from ..plugin_utils._plan_result import handed_on


class ActionModule(BoardAction):
    def act(self) -> dict[str, Any]:
        earlier = self.registered("__jetson")
        survey, files = earlier["knowledge"]["survey"], list(earlier["knowledge"]["files"].values())
        wanted = needs(earlier["plan"], files, self.registered("__jetson_apt"), survey["staged_bytes"])
        room, reserve = survey["room"], 0
        if survey["storage"]["swap"]:
            swap = Swap.from_data(survey["storage"]["swap"])
            reserve = reserve_beside(swap, wanted, room)
            room = room_after_swap(swap, self.read_settings()[0].swap_wish(reserve, False), room)
        refuse_shortfall(wanted, room)
        return {**handed_on(earlier), "cleared": True, "reserve": reserve}

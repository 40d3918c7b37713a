"""Refuses a board that has too little space, and otherwise clears it for changes."""

from typing import Any

from ..plugin_utils._action import BoardAction, handed_on
from ..plugin_utils._budget import needs, refuse_shortfall


class ActionModule(BoardAction):
    def act(self) -> dict[str, Any]:
        earlier = self.registered("__jetson")
        survey, files = earlier["knowledge"]["survey"], list(earlier["knowledge"]["files"].values())
        wanted = needs(earlier["plan"], files, self.registered("__jetson_apt"), survey["staged_bytes"])
        refuse_shortfall(wanted, survey["room"])
        return {**handed_on(earlier), "cleared": True}

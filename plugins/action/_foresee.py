"""Lists what site.yml would change. In drift.yml, a board fails if there is anything."""

from typing import Any

from ..plugin_utils._ansible.action import BoardAction
from ..plugin_utils._upkeep.foresight import find_drift, foresee


class ActionModule(BoardAction):
    def act(self) -> dict[str, Any]:
        if self.playbook != "drift":
            foresee(self)
            return {}
        count = find_drift(self)
        return {"failed": True, "msg": f"{self.name} differs from your variables. The list is below."} if count else {}

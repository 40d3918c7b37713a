"""The stages of a round of builds. Those in the middle run on the builder alone."""

from typing import Any

from ..plugin_utils._ansible.action import BoardAction
from ..plugin_utils._catalog.values import plain
from ..plugin_utils._run.builds import Building, elect_builder, queue


class ActionModule(BoardAction):
    def _failure_of(self, builder: str | None) -> str | None:
        """From its registered result, since only that tells of a board that went out of reach."""
        last = plain(self.variables["hostvars"][builder].get("__jetson_build") or {}) if builder else {}
        has_failed = last.get("failed") or last.get("unreachable")
        return str(last.get("msg", "")).removeprefix(f"{builder}: ") if has_failed else None

    def act(self) -> dict[str, Any]:
        stage, current = self._task.args["stage"], self.record.round
        if stage == "queue":
            # Numbers, because Ansible runs boards side by side only where their loops have the same items.
            return {"rounds": list(range(queue(self, self._task.args["kinds"])))}
        if stage == "elect":
            return {"changed": elect_builder(self) and self.check_mode}
        # The keyword check_mode does not show in the variable by which the role leaves these out.
        if current is None or (self.check_mode and stage != "adopt"):
            return {}
        building = Building(self, current)
        if stage == "adopt":
            building.adopt(self._failure_of(current.builder))
        else:
            {"start": building.start, "poll": building.poll, "collect": building.collect}[stage]()
        return {"changed": self.has_changed or stage == "collect"}

"""Refuses a board that has too little space or memory or cannot have its swap, and otherwise clears it for changes."""

from typing import Any

from ..module_utils._base.errors import Refusal
from ..module_utils._swap.scan import Swap
from ..plugin_utils._ansible.action import BoardAction
from ..plugin_utils._plan.budget import needs, refuse_lack_of_memory, refuse_shortfall, reserve_beside, room_after_swap
from ..plugin_utils._plan.cuda import with_runtime_alone
from ..plugin_utils._plan.election import elect, pending_builds
from ..plugin_utils._run.apt_bundle import ensure_apt
from ..plugin_utils._run.plan_result import handed_on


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

    def _simulate_apt(self, plan: dict[str, Any]) -> dict[str, Any] | None:
        """None where apt cannot install that."""
        wishes = {
            "names": [*plan["cuda"]["apt"], *plan["apt"], *plan["build_apt"]],
            "optional": plan["cuda"]["optional_apt"],
        }
        check_mode, self._task.check_mode = self._task.check_mode, True
        try:
            return ensure_apt(self, lock_timeout=plan["apt_lock_timeout"], **wishes)
        except Refusal:
            return None
        finally:
            self._task.check_mode = check_mode
            self.result.clear()  # What a simulation would change is no change of this task's.
            self.result["changed"] = False

    def _reserve(self, earlier: dict[str, Any], apt: dict[str, Any], own: list[dict[str, Any]]) -> int:
        """What the swap file must leave free, on a board where all of it fits."""
        plan, survey = earlier["plan"], earlier["knowledge"]["survey"]
        wanted = needs(plan, list(earlier["knowledge"]["files"].values()), apt, survey["staged_bytes"], own)
        room, reserve = survey["room"], 0
        if survey["storage"]["swap"]:
            swap = Swap.from_data(survey["storage"]["swap"])
            reserve = reserve_beside(swap, wanted, room)
            wish = self.read_settings()[0].swap_wish(reserve, plan["swap"]["build"])
            room = room_after_swap(swap, wish, room)
            refuse_lack_of_memory(own, swap, wish)
        refuse_shortfall(wanted, room)
        return reserve

    def act(self) -> dict[str, Any]:
        earlier = self.registered("__jetson")
        plan, own = earlier["plan"], self._own_builds(earlier["plan"]["builds"])
        plan["swap"]["build"] = any(line["kind"] == "torch" for line in own)
        cleared = {**handed_on(earlier), "cleared": True}
        try:
            return {
                **cleared,
                "reserve": self._reserve(earlier, earlier["apt"] or self.registered("__jetson_apt"), own),
            }
        except Refusal:
            smaller = with_runtime_alone(plan)
            if not (smaller and (apt := self._simulate_apt(smaller))):
                raise
        reserve = self._reserve(earlier, apt, own)
        note = (
            f"The whole CUDA {plan['cuda']['version']} toolkit does not fit, so this board gets its runtime alone. "
            "torch needs no more, but there is no nvcc: a later build needs room for the rest."
        )
        self.warn(note)
        return {**cleared, "plan": smaller, "reserve": reserve, "jetson_report": {"notes": [note]}}

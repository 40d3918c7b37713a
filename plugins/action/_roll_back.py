"""Puts back what the last upgrade replaced."""

import shlex
from typing import Any

from ..module_utils._base.errors import Refusal
from ..module_utils._environment.in_use import refuse_in_use
from ..module_utils._environment.restore_point import PENDING
from ..plugin_utils._ansible.action import BoardAction
from ..plugin_utils._catalog import values
from ..plugin_utils._catalog.requirements import conflicts
from ..plugin_utils._plan.dependencies import conflict_text
from ..plugin_utils._plan.going_back import EARLIER, Change, point_to_use
from ..plugin_utils._run.upgrade import Upgrade


class ActionModule(BoardAction):
    def _fleet(self) -> list[Change]:
        hosts = self.variables["hostvars"]
        return [
            values.plain(hosts[name].get("__jetson_last_change")) or None
            for name in self.variables["ansible_play_hosts_all"]
        ]

    def _refuse_harm(self, plan: dict[str, Any], venv: dict[str, Any], point: str) -> None:
        seen = self.run_module("_restore", plan=plan, step="preview", point=point)
        if not plan["replace_in_use"]:
            refuse_in_use(list(seen["after"]), venv["in_use"])
        after = {name: each for name, each in {**seen["seen"], **seen["after"]}.items() if each}
        holders = set(seen["own"]) & set(after) if point != PENDING else set()
        if found := conflicts(seen["seen"], after, holders - set(seen["after"]), seen["markers"]):
            broken, command = conflict_text(found, venv["path"])
            raise Refusal(f"Going back would break what is installed: {broken}. Remove that and run again: {command}")
        back = {name: each for name, each in seen["after"].items() if each}
        was = {**seen["seen"], **seen["then"]}
        if found := conflicts(was, after, set(back) & set(was), seen["markers"]):
            wanted = shlex.join(
                [
                    f"{venv['path']}/bin/python",
                    "-m",
                    "pip",
                    "install",
                    "--no-deps",
                    *dict.fromkeys(f"{each.requirement.name}{each.requirement.specifier}" for each in found),
                ]
            )
            raise Refusal(
                f"What would come back does not fit what was installed since: {conflict_text(found, venv['path'])[0]}. "
                f"Put that right and run again: {wanted}"
            )

    def act(self) -> dict[str, Any]:
        earlier = self.registered("__jetson")
        plan, venv = earlier["plan"], earlier["knowledge"]["survey"]["venv"]
        goes_earlier = values.flag(EARLIER, self._templar.template(self.variables.get(EARLIER)) or False)
        point, note = point_to_use(venv, self._fleet(), bool(goes_earlier), self.read_settings()[0].version)
        if point:
            if venv["needs_repair"]:
                self.run_module("_restore", plan=plan, step="repair")
            if not (venv["restore_points"][point]["is_restoring"] or (venv["needs_repair"] and self._task.check_mode)):
                self._refuse_harm(plan, venv, point)
            back = Upgrade(self, plan).undo(point)
            note = (
                f"The environment {'would have' if self._task.check_mode else 'has'} {back} again. While your "
                "variables ask for something else, site.yml changes it again."
            )
        has_torch = not point or "torch" in venv["restore_points"][point]["versions"]
        note += "" if has_torch else " It had no torch then, so nothing is checked."
        self.say(note)
        return {"jetson_report": {"notes": [note]}, "has_torch": has_torch}

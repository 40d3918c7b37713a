"""Around the replacement of a working pair: what passed before must pass after, or the old pair comes back."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..module_utils._distributions import PAIR
from ..module_utils._errors import Refusal
from ..module_utils._restore_point import PENDING
from ._action import BoardAction
from ._examiner import examine
from ._findings import Finding


def pair_text(versions: Mapping[str, str]) -> str:
    return " and ".join(f"{name} {versions[name]}" for name in PAIR if name in versions)


class Upgrade:
    def __init__(self, action: BoardAction, plan: Mapping[str, Any]) -> None:
        self.action, self.plan = action, plan

    def _findings(self) -> list[Finding]:
        subject = {"user": self.plan["user"], "python": None, "service": None}
        examination = examine(self.action, self.action.read_settings()[0], **subject)[1]
        return examination.findings() if examination else []

    def passing_now(self) -> list[str] | None:
        """None for a pair that does not import, which is not worth going back to."""
        self.action.say("Checking the installed pair, to compare the new one with it")
        statuses = {finding.name: finding.status for finding in self._findings()}
        if any(statuses.get(f"import_{name}") == "failed" for name in PAIR):
            return None
        return [name for name, status in statuses.items() if status in ("passed", "warning")]

    def undo(self, point: str = PENDING) -> str | None:
        """What is back, in words. None where there is no such point."""
        versions = self.action.run_module("_restore", plan=self.plan, point=point)["versions"]
        return pair_text(versions) if versions else None

    def undone_for(self, reason: str) -> Refusal:
        try:
            back = self.undo()
        except Refusal as refusal:
            return Refusal(f"{reason}\nGoing back failed too: {refusal}\nThe next run tries that again.")
        return Refusal(f"{reason}\nThe upgrade was undone: the environment has {back} again." if back else reason)

    def judge(self, passed_before: Sequence[str]) -> None:
        try:
            worse = [each for each in self._findings() if each.status == "failed" and each.name in passed_before]
        except Refusal as refusal:
            raise self.undone_for(f"The new pair could not be checked: {refusal}") from None
        if worse:
            lines = [f"{finding.name}: {finding.reason}" for finding in worse[:5]]
            raise self.undone_for("\n".join(["The new pair fails checks that the old one passed.", *lines]))
        self.action.run_module("_restore", plan=self.plan, point=PENDING, accept=True)

"""Around a change to an environment: what worked before must work after, or the old state comes back."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

from ansible import constants

from ...module_utils._base.errors import Refusal
from ...module_utils._environment.restore_point import PACKAGES, PENDING
from ...module_utils._formats.distributions import PAIR
from .._ansible.action import BoardAction
from .._store.store import digest_of
from .._verdict.conformity import CV2_WAY_OUT
from .._verdict.verdict import Examination
from .examiner import examine

_MOST_NAMED = 5


def pair_text(versions: Mapping[str, str]) -> str:
    return " and ".join(f"{name} {versions[name]}" for name in PAIR if name in versions)


class Upgrade:
    def __init__(self, action: BoardAction, plan: Mapping[str, Any]) -> None:
        self.action, self.plan, self.settings = action, plan, action.read_settings()[0]

    def _examine(self) -> Examination | None:
        return examine(self.action, self.settings, user=self.plan["user"], python=None, service=None)[1]

    def passing_now(self) -> list[str]:
        self.action.say("Checking the installed pair, to compare with afterwards")
        examination = self._examine()
        if examination is None or examination.imports["torch"]["status"] not in ("ok", "timeout"):
            return []
        passed = [finding.name for finding in examination.findings() if finding.status in ("passed", "warning")]
        # An import that failed is only a warning for some packages, and the board compares those itself.
        passed = [name for name in passed if not name.startswith("import_") or name.removeprefix("import_") in PAIR]
        return list(dict.fromkeys(["import_torch", *passed]))

    def about(self, passed: Sequence[str]) -> dict[str, Any]:
        """The change is known by its run, whose temporary folder is its own, and by what was asked for."""
        settings = self.settings
        wish = [str(settings.version), settings.packages, settings.build_torch, repr(settings.extensions)]
        run = digest_of(str(constants.DEFAULT_LOCAL_TMP))  # type: ignore[attr-defined]
        change = {"run": run[:16], "wish": digest_of(wish)[:16], "at": int(time.time())}
        return {"passed": list(passed), "change": change, "timeout": settings.verify_timeout}

    def undo(self, point: str = PENDING) -> str | None:
        """What is back, in words. None where there is no such point."""
        options = {"point": point, "timeout": self.settings.verify_timeout}
        versions = self.action.run_module("_restore", plan=self.plan, step="undo", **options)["versions"]
        if versions is None:
            return None
        return pair_text(versions) if versions and point != PACKAGES else "its earlier packages"

    def undone_for(self, reason: str) -> Refusal:
        try:
            back = self.undo()
        except Refusal as refusal:
            return Refusal(f"{reason}\nGoing back failed too: {refusal}\nThe next run tries that again.")
        if back and not self.plan.get("install", {}).keys() & PAIR:
            return Refusal(f"{reason}\nThe change was undone: the environment has its earlier packages again.")
        return Refusal(f"{reason}\nThe upgrade was undone: the environment has {back} again." if back else reason)

    def _worse_checks(self, passed_before: Sequence[str]) -> list[str]:
        examination = self._examine()
        if examination is None:
            raise Refusal("the checks did not start")
        worse = [each for each in examination.findings() if each.status == "failed" and each.name in passed_before]
        lines = [f"{finding.name}: {finding.reason}" for finding in worse[:_MOST_NAMED]]
        return ["Checks fail that passed before this change.", *lines] if lines else []

    def _broken_imports(self) -> list[str]:
        answer = self.action.run_module("_restore", plan=self.plan, step="accept", timeout=self.settings.verify_timeout)
        lines = [f"{name} no longer imports: {problem}" for name, problem in answer["broken"].items()][:_MOST_NAMED]
        way_out = "In jetson_pytorch_packages, name versions that work together, or uninstall what you no longer need."
        return [*lines, CV2_WAY_OUT if "cv2" in answer["broken"] else way_out] if lines else []

    def problems(self, passed_before: Sequence[str]) -> list[str]:
        """Where there are none, the change is accepted."""
        try:
            return (self._worse_checks(passed_before) if passed_before else []) or self._broken_imports()
        except Refusal as refusal:
            return [f"The change could not be checked: {refusal}"]

    def judge(self, passed_before: Sequence[str]) -> None:
        if problems := self.problems(passed_before):
            raise self.undone_for("\n".join(problems))

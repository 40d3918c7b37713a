"""Around a change to an environment: what worked before must work after, or the old state comes back."""

import time
from collections.abc import Mapping, Sequence

from ...module_utils._base.errors import Refusal
from ...module_utils._environment.restore_point import PACKAGES, PENDING, LastChange
from ...module_utils._formats.distributions import PAIR
from ...module_utils._install import undo
from ...module_utils._install.undo import WayBack
from ...module_utils._model.plan import Plan
from ...module_utils._verdict.conformity import CV2_WAY_OUT
from ...module_utils._verdict.verdict import Examination
from .._store.progress import Progress
from .._store.store import digest_of
from .board import Board
from .examiner import examine

_MOST_NAMED = 5


def pair_text(versions: Mapping[str, str]) -> str:
    return " and ".join(f"{name} {versions[name]}" for name in PAIR if name in versions)


class Upgrade:
    def __init__(self, board: Board, plan: Plan) -> None:
        self.board, self.plan, self.settings = board, plan, board.settings

    def _examine(self) -> Examination | None:
        return examine(self.board, self.plan.user)[1]

    def passing_now(self) -> list[str]:
        self.board.say(Progress("Checking the installed torch, to compare with afterwards"))
        examination = self._examine()
        if examination is None or examination.imports["torch"]["status"] not in ("ok", "timeout"):
            return []
        passed = [finding.name for finding in examination.findings() if finding.status in ("passed", "warning")]
        # An import that failed is only a warning for some packages, and the board compares those itself.
        passed = [name for name in passed if not name.startswith("import_") or name.removeprefix("import_") in PAIR]
        return list(dict.fromkeys(["import_torch", *passed]))

    def way_back(self, passed: Sequence[str]) -> WayBack:
        """The change is known by its run, and by what was asked for."""
        settings = self.settings
        lines = [line.text for line in (settings.requirement_files + settings.packages + settings.no_deps).lines]
        wish = [str(settings.version), lines, settings.build_torch, repr(settings.extensions)]
        change: LastChange = {"run": self.board.run_id, "wish": digest_of(wish)[:16], "at": int(time.time())}
        return WayBack(list(passed), change, settings.verify_timeout)

    def undo(self, point: str = PENDING) -> str | None:
        """What is back, in words. None where there is no such point."""
        versions = self.board.change(undo.go_back, self.plan, point, self.settings.verify_timeout)
        if versions is None:
            return None
        return pair_text(versions) if versions and point != PACKAGES else "its earlier packages"

    def undone_for(self, reason: str) -> Refusal:
        try:
            back = self.undo()
        except Refusal as refusal:
            return Refusal(f"{reason}\nGoing back failed too: {refusal}\nThe next run tries that again.")
        if back and not self.plan.pytorch.install.keys() & PAIR:
            return Refusal(f"{reason}\nThe change was undone: the environment has its earlier packages again.")
        return Refusal(f"{reason}\nThe upgrade was undone: the environment has {back} again." if back else reason)

    def _worse_checks(self, passed_before: Sequence[str]) -> list[str]:
        examination = self._examine()
        if examination is None:
            raise Refusal("the checks did not start")
        worse = [each for each in examination.findings() if each.status == "failed" and each.name in passed_before]
        lines = [f"{finding.name}: {finding.reason}" for finding in worse[:_MOST_NAMED]]
        return ["Checks fail that passed before this change.", *lines] if lines else []

    def _harm(self) -> list[str]:
        broken, lost = self.board.change(undo.accept, self.plan, self.settings.verify_timeout)
        if lost:
            return [f"{unit} does not stay up after this change:\n{journal}" for unit, journal in lost.items()]
        lines = [f"{name} no longer imports: {problem}" for name, problem in broken.items()][:_MOST_NAMED]
        way_out = "In jetson_pytorch_packages, name versions that work together, or uninstall what you no longer need."
        return [*lines, CV2_WAY_OUT if "cv2" in broken else way_out] if lines else []

    def problems(self, passed_before: Sequence[str]) -> list[str]:
        """Where there are none, the change is accepted."""
        try:
            return (self._worse_checks(passed_before) if passed_before else []) or self._harm()
        except Refusal as refusal:
            return [f"The change could not be checked: {refusal}"]

    def judge(self, passed_before: Sequence[str]) -> None:
        if problems := self.problems(passed_before):
            raise self.undone_for("\n".join(problems))

"""Puts back what the last upgrade replaced."""

import shlex
from collections.abc import Collection

from ...module_utils._base.errors import Refusal
from ...module_utils._environment.in_use import refuse_in_use
from ...module_utils._environment.restore_point import PENDING
from ...module_utils._formats.distributions import PAIR
from ...module_utils._install import undo
from ...module_utils._model.plan import Plan
from ...module_utils._survey.model import Venv
from .._catalog.requirements import conflicts
from .._plan.dependencies import conflict_text
from .._plan.going_back import point_to_use
from .._run.board import Board
from .._run.upgrade import Upgrade


def _refuse_stranded(venv: Venv, changing: Collection[str]) -> None:
    """An extension that was compiled since may well import under the old torch, and then compute wrongly."""
    ours = [name for name, found in venv.packages.items() if found.intact and name not in (*PAIR, *changing)]
    stranded = [name for name in ours if venv.state["packages"][name].get("built_for") == venv.torch_identity]
    if stranded and "torch" in changing:
        command = shlex.join([f"{venv.path}/bin/python", "-m", "pip", "uninstall", *stranded])
        raise Refusal(
            f"Going back would leave {', '.join(stranded)}, which was compiled for the newer torch. Remove that and "
            f"run again, and site.yml then compiles it for the older one: {command}"
        )


def _refuse_harm(board: Board, plan: Plan, venv: Venv, point: str) -> None:
    preview = board.change(undo.preview, plan, point)
    if not plan.options.replace_in_use:
        refuse_in_use(list(preview.after), venv.in_use)
    if point != PENDING and venv.torch_identity:
        _refuse_stranded(venv, preview.after)
    after = {name: each for name, each in {**preview.seen, **preview.after}.items() if each}
    holders = set(preview.own) & set(after) if point != PENDING else set()
    if found := conflicts(preview.seen, after, holders - set(preview.after), preview.markers):
        broken, command = conflict_text(found, venv.path)
        raise Refusal(f"Going back would break what is installed: {broken}. Remove that and run again: {command}")
    back, was = {name for name, each in preview.after.items() if each}, {**preview.seen, **preview.then}
    if found := conflicts(was, after, back & set(was), preview.markers):
        wanted = dict.fromkeys(f"{each.requirement.name}{each.requirement.specifier}" for each in found)
        command = shlex.join([f"{venv.path}/bin/python", "-m", "pip", "install", "--no-deps", *wanted])
        raise Refusal(
            f"What would come back does not fit what was installed since: {conflict_text(found, venv.path)[0]}. "
            f"Put that right and run again: {command}"
        )


def roll_back(board: Board, goes_earlier: bool) -> None:
    record = board.record
    plan, venv = record.current.plan, record.current.knowledge.survey.venv
    fleet = [each.last_change for each in board.records(of_whole_play=True).values()]
    point, note = point_to_use(venv, fleet, goes_earlier, board.settings.version)
    if point:
        if venv.needs_repair:
            board.change(undo.mend, plan)
        if not (venv.restore_points[point].is_restoring or (venv.needs_repair and board.check_mode)):
            _refuse_harm(board, plan, venv, point)
        back = Upgrade(board, plan).undo(point)
        note = (
            f"The environment {'would have' if board.check_mode else 'has'} {back} again. While your "
            "variables ask for something else, site.yml changes it again."
        )
    record.has_torch = not point or "torch" in venv.restore_points[point].versions
    record.planning, record.has_gone_back, record.has_changed["pytorch"] = None, True, board.has_changed
    note += "" if record.has_torch else " It had no torch then, so nothing is checked."
    board.say(note)
    board.report(notes=[note])

"""What site.yml would change, for plan.yml and drift.yml: its own preflight and steps, in check mode."""

import contextlib
from collections.abc import Iterator

from ...module_utils._base.addresses import without_secrets
from ...module_utils._base.changes import SETTING, Change
from ...module_utils._base.errors import Refusal
from ...module_utils._examination.environments import environments_of
from ...module_utils._steps.pytorch import NEEDS_NEW_PLAN
from ...module_utils._steps.table import STEPS, all_apt
from ...module_utils._verdict.findings import ReportedCheck
from .._report.changes import DRIFT, difference_lines, reviewed
from .._run import preflight
from .._run.apt import ensure_apt
from .._run.board import Board
from .._run.builds import foresee_build
from .._run.dependencies import secure_dependencies
from .._run.planning import ensure_plan
from .._run.steps import CONVERGE, run_step


def _guess(board: Board, step: str, text: str) -> None:
    board.announce(Change(step, text, SETTING, is_estimate=True))


@contextlib.contextmanager
def _as_far_as_known(board: Board, step: str, text: str) -> Iterator[None]:
    """A plan may lack sudo, or be made while the board has no network."""
    try:
        yield
    except Refusal as refusal:
        if board.playbook != "plan":
            raise
        _guess(board, step, text)
        board.report(notes=[f"As things stand, site.yml may refuse this board: {without_secrets(str(refusal))}"])


def _prepare(board: Board) -> None:
    """drift.yml has been through the role preflight, unless this is a second plan."""
    if board.record.current.is_cleared:
        return
    with _as_far_as_known(board, "pytorch", "fetch the files"):
        preflight.fetch(board)
        if board.playbook != "plan":
            secure_dependencies(board)
    with _as_far_as_known(board, "cuda", "find room for all this"):
        preflight.add_up(board)


def _foresee_steps(board: Board) -> None:
    plan = board.record.current.plan
    wish = all_apt(plan._replace(builds=[]))._replace(hold_l4t=plan.l4t_hold)
    with _as_far_as_known(board, "cuda", f"install with apt what is missing of {', '.join(wish.names)}"):
        ensure_apt(board, wish)
    own = preflight.own_builds(board)
    for line in plan.builds:
        with _as_far_as_known(board, "pytorch", f"have {line.title} compiled (long: {line.duration})"):
            foresee_build(board, line, is_builder=line in own)
    for step in (step for step in STEPS.values() if step.runs_for(plan)):
        text = f"{step.title[0].lower()}{step.title[1:]}, as far as that is not done"
        if step.needs_root and not board.is_privileged:
            _guess(board, step.name, f"{text}; with --become, the plan can tell")
            continue
        with _as_far_as_known(board, step.name, text):
            run_step(board, step.name, CONVERGE)
        if board.record.flags.get("pytorch") == NEEDS_NEW_PLAN:
            return


def foresee(board: Board) -> None:
    while not board.record.current.is_settled:
        _prepare(board)
        _foresee_steps(board)
        if board.record.flags.pop("pytorch", None) != NEEDS_NEW_PLAN:
            return
        ensure_plan(board)


def find_drift(board: Board) -> int:
    """Returns the number of differences."""
    foresee(board)
    record, plan, changes = board.record, board.record.current.plan, reviewed(board.record.changes)
    reason = "\n".join(difference_lines(changes)) or "site.yml would change nothing"
    check: ReportedCheck = {
        "name": DRIFT,
        "status": "failed" if changes else "passed",
        "reason": reason,
        "causes": [],
        "seconds": None,
    }
    environments = board.look(environments_of, plan.user, [plan.place.path])
    record.examined = {"facts": record.current.knowledge.facts, "checks": [check], "environments": environments}
    board.report(record=record.examined, is_recorded=True)
    return len(changes)

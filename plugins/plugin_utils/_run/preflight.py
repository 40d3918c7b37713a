"""The stages between a plan and the first change. Each may refuse the board, and two may clear it."""

from collections.abc import Callable
from concurrent.futures import wait
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from ...module_utils._apt.converge import AptResult, try_simulating
from ...module_utils._base.errors import Refusal
from ...module_utils._environment.restore_point import PENDING
from ...module_utils._install.undo import mend
from ...module_utils._model.plan import BuildLine, Plan
from ...module_utils._steps.swap import wish_of
from ...module_utils._steps.table import all_apt, predict, to_vet
from .._plan.budget import (
    demands,
    refuse_lack_of_memory,
    refuse_shortfall,
    reserve_beside,
    room_after_swap,
    with_claims,
)
from .._plan.cuda import with_runtime_alone
from .._plan.election import elect
from .._plan.planner import Planned
from .._store.background import in_background
from .._store.lock_file import LockFile
from .._store.store import Store
from .apt import ensure_apt
from .board import Board
from .dependencies import secure_dependencies
from .fetching import Fetcher
from .fresh import fresh_boards, interpreter, kinds_of, with_needs_of
from .planning import ensure_plan, planning_of, show
from .relay import early_bytes, relaying
from .rerun import remember
from .upgrade import Upgrade
from .vetting import vet_steps

LONG_FETCH_SECONDS = 3


def refuse(board: Board) -> None:
    if refusal := board.record.current.refusal:
        raise Refusal(refusal)


def recover(board: Board) -> None:
    """Settles a change that was cut off and mends a broken environment, before anything can refuse the board."""
    plan, venv = board.record.current.plan, board.record.current.knowledge.survey.venv
    upgrade = Upgrade(board, plan)
    if venv.needs_repair:
        board.change(mend, plan)
    if board.check_mode:
        return
    for name, point in venv.restore_points.items():
        if point.is_restoring or (name == PENDING and venv.state["installing"]):
            board.say(f"An earlier run was cut off, so {upgrade.undo(name)} came back first")
        elif name == PENDING:
            board.say("Checking a change that was installed and not yet checked")
            if problems := upgrade.problems(point.passed):
                back = upgrade.undo()
                board.warn(f"An earlier run's change failed its checks, so {back} came back. {' '.join(problems)}")
    board.record.planning = None
    ensure_plan(board)


def vet(board: Board) -> None:
    refuse(board)
    planning = board.record.current
    planning.claims = vet_steps(board, names) if (names := to_vet(planning.plan)) else []


def _lock_what_is_in_place(board: Board, store: Store, lock: LockFile, own: Planned) -> None:
    """An install records what it fetches, but a board does not fetch what it has."""
    venv, facts = own.chosen.venv, own.chosen.knowledge.facts
    interpreter(board, facts)
    boards = fresh_boards(own.chosen, store)
    for knowledge in boards:
        fetcher = Fetcher(board, store, knowledge)
        fetcher.fetch(may_compile=False)
        if "torch" not in own.plan.pytorch.keep:
            continue  # The install records its dependencies.
        plan = fetcher.planned.plan
        if venv.exists and not venv.state["owned"]:  # The user's environment asks for less than ours.
            plan = plan._replace(place=own.plan.place._replace(python=plan.place.python))
        kind = None if fetcher.planned.pending else kinds_of(board, plan, facts)[0]
        if kind and (files := store.ready_set(kind, board.say)) is not None:
            lock.record_dependencies(kind, files)
            boards += filter(None, [with_needs_of(files, fetcher.planned, store)])
        elif not own.pending and plan.requirements == venv.state["requirements"]:
            board.warn(
                "This store does not know the builds or Python dependencies that the board got, so the lock file "
                "lacks them. Update it where the board was set up, or while setting up a fresh one."
            )


def fetch(board: Board) -> None:
    """Brings the plan's files into the store, looks inside them, and completes the plan with what they hold."""
    refuse(board)
    earlier = board.record.current
    store = board.settings.store(earlier.knowledge.facts, board.check_mode)
    fetcher, wish = Fetcher(board, store, earlier.knowledge), all_apt(earlier.plan)
    with in_background(fetcher.fetch) as fetching:
        # During a long download the board has time to simulate its apt installs, which takes new package lists.
        is_long = wait([fetching], LONG_FETCH_SECONDS).not_done and not store.network.is_offline
        with relaying(board, fetcher, fetching) if is_long else nullcontext():
            apt = board.look(try_simulating, wish) if is_long else None
    planned = fetcher.planned
    if store.lock and store.lock.is_updating and planned.from_entry and not board.check_mode:
        _lock_what_is_in_place(board, store, store.lock, planned)
    unopened = f"A preview downloads nothing, so these were not inspected or counted: {', '.join(fetcher.unopened)}."
    show(board, planned, *fetcher.notes, *([unopened] if fetcher.unopened else []))
    board.record.planning = replace(
        planning_of(board, planned, earlier.is_privileged),
        apt=apt if all_apt(planned.plan) == wish else None,
        claims=earlier.claims,
        lacks_images=earlier.lacks_images,
        foreseen=earlier.foreseen,
        early_bytes=early_bytes(board),
    )


def rehearse(board: Board) -> dict[str, Any]:
    """Clears a board on which no step would change anything, so that site.yml can leave their roles out."""
    planning, plan = board.record.current, board.record.current.plan
    has_work = plan.pytorch.install or plan.builds or plan.awaited_mount or plan.cuda.apt or not plan.place.exists
    if has_work or planning.lacks_images or board.playbook not in ("site", "drift"):
        return {"is_settled": False}
    foreseen = planning.foreseen_for_its_plan
    prediction = foreseen.found.prediction if foreseen and foreseen.found.prediction else board.look(predict, plan)
    planning.is_settled = planning.is_cleared = prediction.is_whole and not prediction.changes
    remember(board, plan if planning.is_settled else None)
    for caution in prediction.cautions if planning.is_settled else []:
        board.warn(caution)
    return {"is_settled": planning.is_settled, "foreseen": [change.text for change in prediction.changes]}


def _simulated(board: Board, plan: Plan) -> AptResult:
    with board.simulating():
        return ensure_apt(board, all_apt(plan))


def simulate_apt(board: Board) -> None:
    board.record.current.apt = _simulated(board, board.record.current.plan)


def own_builds(board: Board) -> list[BuildLine]:
    """Those that this board is elected for, and those that no board of its kind has room for."""
    others, own = board.records() if board.record.builds else {}, []
    for line in board.record.builds:
        kind = {name: other for name, record in others.items() for other in record.builds if other.key == line.key}
        builder = elect({**kind, board.name: line})
        own += [line] if builder == board.name or not kind[builder].fits else []
    return own


def _with_reserve(board: Board, plan: Plan, apt: AptResult, own: list[BuildLine]) -> Plan:
    """With what the swap file must leave free, on a board where all of it fits."""
    planning = board.record.current
    wanted, survey = demands(plan, planning.knowledge, planning.is_new_torch, apt, own), planning.knowledge.survey
    (wanted, room), swap = with_claims(wanted, survey.room, planning.claims or []), survey.storage.swap
    wish = plan.swap._replace(is_for_a_build=any(line.kind == "torch" for line in own), reserve=0)
    if swap:
        wish = wish._replace(reserve=reserve_beside(swap, wanted, room))
        room = room_after_swap(swap, wish_of(wish), room)
        refuse_lack_of_memory(own, swap, wish_of(wish))
    refuse_shortfall(wanted, room)
    return plan._replace(swap=wish._replace(reserve=max(wish.reserve - planning.early_bytes, 0)))


def add_up(board: Board) -> dict[str, Any]:
    """Refuses a board that has too little space or memory or cannot have its swap, and otherwise clears it."""
    planning, own = board.record.current, own_builds(board)
    apt = planning.apt or _simulated(board, planning.plan)
    try:
        planning.plan = _with_reserve(board, planning.plan, apt, own)
    except Refusal as shortfall:
        if not (smaller := with_runtime_alone(planning.plan)):
            raise
        try:
            apt = _simulated(board, smaller)
        except Refusal:
            raise shortfall from None
        planning.plan = _with_reserve(board, smaller, apt, own)
        note = (
            f"The whole CUDA {smaller.cuda.version} toolkit does not fit, so this board gets its runtime alone. "
            "torch needs no more, but there is no nvcc: a later build needs room for the rest."
        )
        board.warn(note)
        board.report(notes=[note])
    planning.is_cleared = True
    return {"apt": apt._asdict()}


# What a stage returns is shown at -v.
STAGES: dict[str, Callable[[Board], dict[str, Any] | None]] = {
    stage.__name__: stage
    for stage in (refuse, recover, vet, fetch, rehearse, secure_dependencies, simulate_apt, add_up)
}

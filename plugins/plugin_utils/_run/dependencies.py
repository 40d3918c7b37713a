"""Refuses a board whose Python dependencies cannot be had, or whose packages a new torch would break."""

from dataclasses import replace
from typing import Any

from ...module_utils._base.errors import Refusal
from ...module_utils._environment.index import users_index_problem
from ...module_utils._install.gaps import Shortfall, look_at_dependencies
from .._plan.dependencies import defaults_in, dependency_kind, refuse_conflicts, unmet_by
from .._store.lock_file import TO_UPDATE
from .._store.records import Files
from .._store.store import Store, digest_of
from .board import Board

_PATIENCE_SECONDS = 20


def known_set(board: Board, store: Store, kind: list[Any]) -> Files | None:
    """Raises where a bundle or a lock file must have it, and does not."""
    if board.check_mode and not store.network.is_offline:
        return store.locked_set(kind) or (store.read("sets", digest_of(kind)) or {}).get("files")
    return store.ready_set(kind, board.say) or store.locked_set(kind)


def _refuse_without_source(board: Board, store: Store, kind: list[Any]) -> None:
    if known_set(board, store, kind) is not None:
        return
    plan = board.record.current.plan
    if any(line.startswith(("--index-url", "--no-index")) for line in plan.application.options):
        return  # The board's own index is not the one that is asked.
    if problem := board.look(users_index_problem, plan.place.python.executable, plan.user, _PATIENCE_SECONDS):
        raise Refusal(
            f"{problem} This run needs Python packages that the store does not have yet. A board of the same kind "
            "that is online can also fetch them, for this one to get on the next run."
        )


def _skipped_defaults(board: Board, seen: Shortfall) -> list[str] | None:
    """None where they can be had. Otherwise the dependencies that were resolved without them will do."""
    plan, facts = board.record.current.plan, board.record.current.knowledge.facts
    store, defaults = board.settings.store(facts, board.check_mode), defaults_in(seen)
    try:
        _refuse_without_source(board, store, dependency_kind(plan, facts, seen.asked))
    except Refusal as refusal:
        if not defaults:
            raise
        if not seen.lacks_essentials:
            return defaults
        files = known_set(board, store, dependency_kind(plan, facts, seen.essentials))
        if files is None:
            raise refusal from None
        return unmet_by(files, defaults)
    return None


def secure_dependencies(board: Board) -> None:
    planning, plan = board.record.current, board.record.current.plan
    opened = planning.knowledge.files
    is_opened = all("requires" in opened.get(each.file.origin, {}) for each in plan.pytorch.install.values())
    seen = board.look(look_at_dependencies, plan)
    if seen.inventory:
        refuse_conflicts(plan, seen.inventory, {}, spared=seen.needed)
    if not (seen.is_lacking and (is_opened or not board.check_mode)):
        return
    skipped = _skipped_defaults(board, seen)
    planning.plan = plan._replace(skipped_defaults=skipped)
    planning.knowledge = replace(planning.knowledge, skipped_defaults=skipped)
    if skipped:
        warning = (
            f"Left out, since this run has no way to get them: {', '.join(skipped)}. They follow your own pip "
            "constraints, or keep the board's pandas, SciPy and matplotlib working. Go online, or make the bundle "
            f"again. With a lock file, {TO_UPDATE}."
        )
        board.warn(warning)
        board.report(notes=[warning])

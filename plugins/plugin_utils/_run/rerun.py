"""The rerun in two calls. The last plan that had nothing to do goes with the survey, and the board tries it at once.

Nothing is trusted for being stored: the run still plans afresh, and uses that answer only if the two plans are equal.
"""

import contextlib
import time

from ...module_utils._base.errors import Refusal
from ...module_utils._model.plan import Plan
from ...module_utils._model.wire import from_data, to_data
from ...module_utils._survey.board import survey
from ...module_utils._survey.model import Asked, Sight
from ...module_utils._survey.rerun import revisit
from .._store.store import digest_of
from .board import Board, BusyError
from .examiner import scope_ahead
from .record import Foreseen


def _is_in_use(board: Board) -> bool:
    """An offline store is a bundle, which is left as it was made."""
    return board.is_whole_site and board.is_privileged and not board.settings.is_offline


def _key(board: Board) -> str:
    """Short, since the variables may hold a password, and a store may be shared."""
    return digest_of([board.settings_key, [line.text for line in board.settings.listing.lines]])[:4]


def _last_plan(board: Board) -> Plan | None:
    stored = board.settings.store().read("plans", digest_of(board.name)) if _is_in_use(board) else None
    with contextlib.suppress(TypeError, AttributeError, IndexError):  # It is damaged, or of another release.
        if stored and stored["key"] == _key(board):
            plan: Plan = from_data(Plan, stored["plan"])
            return plan
    return None


def remember(board: Board, plan: Plan | None) -> None:
    """None for a board that has work."""
    if _is_in_use(board) and _last_plan(board) != plan:
        stored = {"key": _key(board), "plan": to_data(plan)} if plan else None
        with contextlib.suppress(OSError, Refusal):  # A store that cannot be written costs only time.
            board.settings.store().write("plans", digest_of(board.name), stored)


def survey_ahead(board: Board, asked: Asked) -> tuple[Sight, Foreseen | None]:
    plan = _last_plan(board)
    if plan:
        try:
            scope, before = scope_ahead(board), time.time()
            found = board.look(revisit, asked, plan, scope)
            return found.sight, Foreseen(plan, scope, found, (before, time.time()))
        except BusyError:
            raise
        except Refusal:
            pass  # Whatever is wrong, the usual way names it.
    return board.look(survey, asked), None

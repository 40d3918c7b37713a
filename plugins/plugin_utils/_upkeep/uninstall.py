"""Takes the collection off a board."""

from ...module_utils._base.errors import Refusal
from ...module_utils._facts.detect import fresh_facts
from ...module_utils._model.removal import RemovalOrder
from ...module_utils._steps.removal import uninstall
from ...module_utils._steps.table import STEPS
from .._run.board import Board
from .._run.planning import accept


def take_off(board: Board) -> bool:
    """Removes the steps that the tags have chosen. Returns whether that was all of them."""
    settings, record = board.settings, board.record
    steps, record.removals, record.planning = record.removals, [], None
    if not steps:
        raise Refusal(f"The tags choose nothing to remove. Give none, or some of these: {', '.join(STEPS)}.")
    accept(board, board.look(fresh_facts, settings.soc)["ansible_facts"]["jetson"])
    user = settings.user or board.login()
    order = RemovalOrder(steps, user, settings.venv, settings.data_dir, settings.nvme_mount, settings.apt_lock_timeout)
    left, cautions = board.change(uninstall, order)
    for caution in cautions:
        board.warn(caution)
    record.examined = {"left": [{"what": what, "why": why} for what, why in left.items()]}
    board.report(record=record.examined, notes=cautions)
    return set(steps) == set(STEPS)

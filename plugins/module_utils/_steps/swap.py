"""The step swap."""

import os

from .._base.changes import Changes
from .._model.places import Room
from .._model.plan import Plan, SwapWanted
from .._removal.system import remove_swap
from .._swap.converge import begin_making, converge_swap, ensure_swap
from .._swap.plan import SwapWish, plan_swap
from .._swap.scan import SwapFile, scan_swap
from .._swap.zram import disable_zram
from .step import Outcome, Step

SHORT_OF_SPACE = "short of space"


def wish_of(wanted: SwapWanted) -> SwapWish:
    return SwapWish(wanted.size, wanted.disables_zram, wanted.is_for_a_build, wanted.reserve)


def _foresee(wanted: SwapWanted, room: Room, changes: Changes) -> None:
    """A look at the board would show the empty mount point, and not the drive."""
    swap = scan_swap(wanted.path)._replace(file=SwapFile(wanted.path, "absent"), room=room)
    planned = plan_swap(swap, wish_of(wanted))
    changes.warnings += planned.warnings
    if planned.size:
        begin_making(swap.file, planned.size, changes)
    for file in [] if planned.leaves_as_is else swap.former:
        changes.begin_removal(file.path)
    if wanted.disables_zram:
        disable_zram(changes)


def _converge(plan: Plan, _: bool, changes: Changes) -> Outcome:
    if plan.swap.awaited_room and changes.check_mode:
        _foresee(plan.swap, plan.swap.awaited_room, changes)
        return Outcome()
    converge = converge_swap if changes.check_mode and os.geteuid() != 0 else ensure_swap
    is_short = converge(plan.swap.path, wish_of(plan.swap), changes)["short_of_space"]
    return Outcome(flag=SHORT_OF_SPACE if is_short else None)


STEP = Step(
    name="swap",
    title="Set up swap",
    summary="Keep a swap file on disk, and switch zram off on request",
    converge=_converge,
    remove=remove_swap,
    needs_board=True,
    needs_drive=True,
    task="Set up the swap file and zram",
)

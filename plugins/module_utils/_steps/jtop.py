"""The step jtop."""

from typing import cast

from .._base.changes import Changes
from .._model.plan import AptWish, Plan
from .._model.system import Claim, Jtop
from .._removal.system import remove_jtop
from .._system.filesystems import room_at
from .._system.groups import join
from .._system.jtop import GROUP, HOME, converge_jtop, owners_own
from .step import Outcome, Step

_BYTES = 5_000_000


def _converge(plan: Plan, is_sent: bool, changes: Changes) -> Outcome:
    theirs = owners_own()
    if theirs:
        changes.warnings.append(
            f"{theirs} is from a jtop of your own, which stays as it is. For the collection's, remove yours first."
        )
    need = None if theirs else converge_jtop(cast(Jtop, plan.jtop), plan.login, is_sent, changes)
    if need is None:
        join(plan.user, GROUP, changes)
    return Outcome(need)


STEP = Step(
    name="jtop",
    title="Set up jtop",
    summary="Install jetson-stats, with its service and its group",
    converge=_converge,
    remove=remove_jtop,
    needs_board=True,
    apt=lambda plan: AptWish(plan.jtop.apt, [], plan.apt_lock_timeout) if plan.jtop else None,
    vet=lambda plan: [Claim("jtop", _BYTES, room_at(HOME))],
    is_wanted=lambda plan: plan.jtop is not None,
    needs_drive=True,
    task="Install jtop, and start its service",
)

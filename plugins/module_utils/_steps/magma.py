"""The step magma. Its role has the archive compiled first."""

from .._base.changes import Changes
from .._model.plan import AptWish, Plan
from .._removal.system import remove_magma
from .._system.magma import converge_magma
from .step import Outcome, Step


def _converge(plan: Plan, is_sent: bool, changes: Changes) -> Outcome:
    return Outcome(converge_magma(plan.magma, is_sent, changes) if plan.magma else None)


STEP = Step(
    name="magma",
    title="Set up MAGMA",
    summary="Build and install MAGMA",
    converge=_converge,
    remove=remove_magma,
    apt=lambda plan: AptWish(plan.magma.apt, [], plan.apt_lock_timeout) if plan.magma else None,
    is_wanted=lambda plan: plan.magma is not None,
    needs_drive=True,
)

"""The step cuda."""

from .._base.changes import Changes
from .._model.plan import AptWish, Plan
from .._removal.system import remove_cuda
from .._system.cuda import set_up_cuda
from .step import NEW_GROUPS, Outcome, Step


def _converge(plan: Plan, _: bool, changes: Changes) -> Outcome:
    added = set_up_cuda(plan.cuda.version, plan.capability, plan.user, changes)
    return Outcome(flag=NEW_GROUPS if added else None)


STEP = Step(
    name="cuda",
    title="Set up CUDA",
    summary="Set up the CUDA toolkit and its environment",
    converge=_converge,
    remove=remove_cuda,
    apt=lambda plan: AptWish(
        plan.cuda.apt, plan.cuda.optional_apt, plan.apt_lock_timeout, plan.l4t_hold, source=plan.toolkit_source
    ),
)

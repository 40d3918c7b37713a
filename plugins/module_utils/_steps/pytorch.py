"""The step pytorch. Its converge serves the quick rerun, and a driver on the controller carries an install out."""

from .._base.changes import Changes
from .._install.converge import prepare
from .._model.plan import AptWish, Plan
from .._removal.environments import remove_environments
from .step import Outcome, Step

NEEDS_NEW_PLAN = "needs a new plan"


def _converge(plan: Plan, _: bool, changes: Changes) -> Outcome:
    lack = prepare(changes, plan).lack
    if lack:
        changes.begin(f"change the packages in {plan.place.path}")
    return Outcome()


STEP = Step(
    name="pytorch",
    title="Set up PyTorch",
    summary="Install and guard torch and torchvision",
    converge=_converge,
    remove=remove_environments,
    # A second environment may need a second toolkit.
    apt=lambda plan: AptWish(
        [*plan.cuda.apt, *plan.pytorch.apt], [], plan.apt_lock_timeout, source=plan.toolkit_source
    ),
    needs_drive=True,
)

"""Every step, in its order. site.yml, the roles, check mode, preflight's apt and the quick rerun all follow this."""

from typing import List, NamedTuple

from .._apt.converge import tidy
from .._apt.install import outstanding
from .._base.changes import Change, Changes
from .._base.errors import Refusal
from .._model.plan import AptWish, Plan
from .._model.system import Claim
from . import cuda, docker, doctor, jtop, magma, nvme, power, pytorch, swap
from .step import Outcome

_FOR_TORCH = (nvme.STEP, swap.STEP, cuda.STEP, magma.STEP, pytorch.STEP, doctor.STEP)
STEPS = {step.name: step for step in (*_FOR_TORCH, docker.STEP, jtop.STEP, power.STEP)}


class Prediction(NamedTuple):
    changes: List[Change]
    cautions: List[str]
    is_whole: bool  # Otherwise there may be more.


def all_apt(plan: Plan) -> AptWish:
    """What the steps and the builds install."""
    wishes = list(filter(None, (step.apt(plan) for step in STEPS.values() if step.runs_for(plan))))
    names = dict.fromkeys([*(name for wish in wishes for name in wish.names), *plan.build_apt])
    optional = dict.fromkeys(name for wish in wishes for name in wish.optional)
    spared, banned = (
        (name for wish in wishes for name in wish.spared),
        (name for wish in wishes for name in wish.banned),
    )
    return AptWish(list(names), list(optional), plan.apt_lock_timeout, None, [*spared], [*banned], plan.toolkit_source)


def left_out(plan: Plan) -> List[str]:
    """The steps that an image still needs, once it runs on its board."""
    return [name for name, step in STEPS.items() if step.is_wanted(plan) and not step.runs_for(plan)]


def to_vet(plan: Plan) -> List[str]:
    return [name for name, step in STEPS.items() if step.vet and step.runs_for(plan)]


def vet(names: List[str], plan: Plan) -> List[Claim]:
    return [claim for step in map(STEPS.__getitem__, names) if step.vet for claim in step.vet(plan)]


def converge(changes: Changes, name: str, plan: Plan, is_sent: bool = False) -> Outcome:
    changes.step = name
    outcome = STEPS[name].converge(plan, is_sent, changes)
    cautions, changes.warnings = changes.warnings, []  # The controller shows them, with the board's name.
    return outcome._replace(cautions=cautions)


def predict(plan: Plan) -> Prediction:
    """Every step in check mode, in one visit. It simulates no apt, and so it stops where that has work."""
    changes, wish, cautions = Changes(check_mode=True), all_apt(plan), []
    changes.step = "apt"
    try:
        if outstanding(wish.names, wish.optional):
            return Prediction([Change("apt", "install with apt")], [], is_whole=False)
        tidy(wish._replace(hold_l4t=plan.l4t_hold), changes)
        for step in (step for step in STEPS.values() if step.runs_for(plan)):
            cautions += converge(changes, step.name, plan).cautions
    except (Refusal, OSError):  # The role that it concerns will say it, and in its turn.
        return Prediction(changes.made, cautions, is_whole=False)
    return Prediction(changes.made, cautions, is_whole=True)

"""The step docker. Its driver on the controller then brings the images."""

from typing import List, Optional, cast

from .._base.changes import Changes
from .._docker.converge import converge_docker, foresee
from .._facts.docker import ENGINES
from .._model.plan import AptWish, Plan
from .._model.system import Claim, Docker
from .._removal.docker import remove_docker
from .step import NEW_GROUPS, Outcome, Step

DATA = "Docker's data"
_SPARED = [*ENGINES, "docker-*cli", "moby-*", "containerd*", "runc"]
_BANNED = ["nvidia-container"]  # It starts a service that replaces Docker.


def _apt(plan: Plan) -> Optional[AptWish]:
    return AptWish(plan.docker.apt, [], plan.apt_lock_timeout, spared=_SPARED, banned=_BANNED) if plan.docker else None


def _vet(plan: Plan) -> List[Claim]:
    placement = foresee(cast(Docker, plan.docker), plan.user)
    return [Claim(DATA, placement.size, placement.room)] if placement else []


def _converge(plan: Plan, _: bool, changes: Changes) -> Outcome:
    return Outcome(flag=NEW_GROUPS if converge_docker(cast(Docker, plan.docker), plan.user, changes) else None)


STEP = Step(
    name="docker",
    title="Set up Docker",
    summary="Set up Docker with NVIDIA's runtime, its data on the drive, and images",
    converge=_converge,
    remove=remove_docker,
    needs_board=True,
    needs_root=True,
    apt=_apt,
    vet=_vet,
    is_wanted=lambda plan: plan.docker is not None,
    needs_drive=True,
)

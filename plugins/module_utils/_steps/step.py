"""What a step is."""

from typing import Callable, List, NamedTuple, Optional

from .._base.changes import Changes
from .._model.places import Need
from .._model.plan import AptWish, Plan
from .._model.removal import Removal
from .._model.system import Claim

NEW_GROUPS = "new groups"  # A flag.


class Outcome(NamedTuple):
    need: Optional[Need] = None
    flag: Optional[str] = None  # Something that a later task turns on.
    cautions: List[str] = []  # noqa: RUF012


def _no_apt(_: Plan) -> Optional[AptWish]:
    return None


def _always(_: Plan) -> bool:
    return True


class Step(NamedTuple):
    name: str  # Also its role and its tag.
    title: str  # Of its task in site.yml.
    summary: str  # Of its role.
    # Decides from the board's real state. The flag says that the files of its last Need have been sent.
    converge: Callable[[Plan, bool, Changes], Outcome]
    # Takes back what converge has done, going by the board alone. What stays goes into Changes.left.
    remove: Callable[[Removal, Changes], None]
    apt: Callable[[Plan], Optional[AptWish]] = _no_apt  # Installed before converge.
    # Refuses what can be known before any step has run, and before apt. It returns the space that the step takes.
    vet: Optional[Callable[[Plan], List[Claim]]] = None
    is_wanted: Callable[[Plan], bool] = _always
    needs_drive: bool = False  # It is refused while the drive is yet to be mounted.
    needs_board: bool = False  # It is left out of an image, where it would reach the machine that builds that.
    needs_root: bool = False  # Even to foresee its changes.
    task: Optional[str] = None  # The name of its role's one task. Without it, the role's tasks are written by hand.

    def runs_for(self, plan: Plan) -> bool:
        return self.is_wanted(plan) and not (self.needs_board and plan.is_image)

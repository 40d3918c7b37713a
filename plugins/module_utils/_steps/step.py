"""What a step is."""

from typing import Callable, List, NamedTuple, Optional

from .._base.changes import Changes
from .._model.places import Need
from .._model.plan import AptWish, Plan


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
    apt: Callable[[Plan], Optional[AptWish]] = _no_apt  # Installed before converge.
    is_wanted: Callable[[Plan], bool] = _always
    needs_drive: bool = False  # It is refused while the drive is yet to be mounted.
    task: Optional[str] = None  # The name of its role's one task. Without it, the role's tasks are written by hand.

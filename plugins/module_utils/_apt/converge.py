"""Brings apt's packages and holds to a wish."""

from typing import List, NamedTuple, Optional

from .._base.changes import Changes
from .._base.errors import Refusal
from .._model.plan import AptWish
from .hold import converge_holds
from .install import EnsuredPackages, clear_inbox, ensure_packages


class AptResult(NamedTuple):
    packages: List[str]
    download_bytes: int  # Both are counted in check mode only.
    installed_bytes: int


def result_of(ensured: EnsuredPackages) -> AptResult:
    return AptResult(ensured["packages"], ensured["download_bytes"], ensured["installed_bytes"])


def tidy(wish: AptWish, changes: Changes) -> None:
    """What follows every install. The inbox may be that of an offline run which was cut off."""
    clear_inbox(changes)
    converge_holds(wish.hold_l4t, wish.lock_timeout, changes)


def converge_apt(changes: Changes, wish: AptWish) -> AptResult:
    result = result_of(ensure_packages(wish, changes))
    tidy(wish, changes)
    return result


def try_simulating(wish: AptWish) -> Optional[AptResult]:
    """Without waiting for a lock. None leaves it to the simulation that waits, and that gives its reason."""
    try:
        return result_of(ensure_packages(wish._replace(lock_timeout=0), Changes(check_mode=True)))
    except (Refusal, OSError):
        return None

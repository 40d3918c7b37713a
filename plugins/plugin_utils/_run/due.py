"""Which tasks a board needs. The roles ask through the lookup _due."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ...module_utils._steps.power import REBOOT
from ...module_utils._steps.pytorch import NEEDS_NEW_PLAN
from ...module_utils._steps.step import NEW_GROUPS
from ...module_utils._steps.swap import SHORT_OF_SPACE
from ...module_utils._steps.table import to_vet
from .record import Record

ONLY_LOOKING = ("plan", "drift")  # These playbooks are in check mode without being asked.


class Asker(NamedTuple):
    board: str
    record: Record
    check_mode: bool
    dropped_out: Iterable[Record] = ()  # The boards of the play that are no longer in it.
    has_login: bool = True  # A local connection or a chroot has none to renew.


def _steps(asker: Asker) -> bool:
    return not (asker.record.planning and asker.record.planning.is_settled)


def _recovery(asker: Asker) -> bool:
    planning = asker.record.planning
    return planning is not None and planning.knowledge.survey.venv.is_unsettled


def _clearance(asker: Asker) -> bool:
    return asker.record.planning is not None and not asker.record.planning.is_cleared


def _vetting(asker: Asker) -> bool:
    return _clearance(asker) and bool(to_vet(asker.record.current.plan))


def _apt_simulation(asker: Asker) -> bool:
    return _clearance(asker) and asker.record.current.apt is None


def _more_cuda(asker: Asker) -> bool:
    planning = asker.record.planning
    return bool(planning and planning.plan.cuda.apt)


def _cuda_first(asker: Asker) -> bool:
    """For the role pytorch alone."""
    planning = asker.record.planning
    lacks_cuda = planning and (planning.plan.cuda.apt or planning.plan.cuda.optional_apt)
    return bool(lacks_cuda) and "cuda" not in asker.record.flags


def _new_groups(asker: Asker) -> bool:
    return asker.record.flags.get("cuda") == NEW_GROUPS


def _new_login(asker: Asker, step: str) -> bool:
    return asker.record.flags.get(step) == NEW_GROUPS and asker.has_login and not asker.check_mode


def _compiling(asker: Asker) -> bool:
    return asker.record.round is not None and asker.record.round.builder == asker.board and not asker.check_mode


def _more_swap(asker: Asker) -> bool:
    planning, was_short = asker.record.planning, asker.record.flags.get("swap") == SHORT_OF_SPACE
    return was_short and planning is not None and planning.plan.swap.reserve > 0 and not asker.check_mode


def _checks(asker: Asker) -> bool:
    """Not of what check mode has only predicted."""
    is_changed = any(asker.record.has_changed.get(step) for step in ("cuda", "pytorch", "docker", "jtop", "power"))
    return not (asker.check_mode and is_changed and _steps(asker))


DUE: dict[str, Callable[[Asker], bool]] = {
    "stop": lambda asker: not all(record.is_off for record in asker.dropped_out),
    "skipping": lambda asker: asker.record.is_off,
    "steps": _steps,
    "recovery": _recovery,
    "clearance": _clearance,
    "vetting": _vetting,
    "apt simulation": _apt_simulation,
    "cuda first": _cuda_first,
    "more cuda": _more_cuda,
    "new groups": _new_groups,
    "new facts": lambda asker: asker.record.has_new_apt.get("cuda", False) and not asker.check_mode,
    "new login": lambda asker: _new_login(asker, "cuda"),
    "builds": lambda asker: bool(asker.record.builds),
    "compiling": _compiling,
    "new plan": lambda asker: asker.record.flags.get("pytorch") == NEEDS_NEW_PLAN,
    "more swap": _more_swap,
    "login for docker": lambda asker: _new_login(asker, "docker"),
    "reboot": lambda asker: asker.record.flags.get("power") == REBOOT and not asker.check_mode,
    "checks": _checks,
    "checks as root": lambda asker: asker.record.needs_root,
    "checks after going back": lambda asker: asker.record.has_torch,
}

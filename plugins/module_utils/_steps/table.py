"""Every role's own step in check mode, in one visit. A board on which none finds work can go straight to its checks."""

from typing import Any, Dict

from .._apt.hold import converge_holds
from .._apt.install import clear_inbox, outstanding
from .._base.changes import Changes
from .._base.errors import Refusal
from .._disks.converge import ensure_volume
from .._install.converge import prepare
from .._install.target import Target
from .._swap.converge import ensure_swap
from .._swap.plan import SwapWish
from .._swap.size import parse_size
from .._system.cuda import set_up_cuda
from .._system.magma import converge_magma


def _finds_work(plan: Dict[str, Any], changes: Changes) -> bool:
    cuda, swap = plan["cuda"], plan["swap"]
    if outstanding([*plan["apt"], *plan["build_apt"]], cuda["optional_apt"]):
        return True
    clear_inbox(changes)
    converge_holds(plan["l4t_hold"], plan["apt_lock_timeout"], changes)
    ensure_volume(changes=changes, **plan["nvme"])
    ensure_swap(swap["path"], SwapWish(parse_size("size", swap["size"]), swap["zram"] == "disable", False, 0), changes)
    set_up_cuda(cuda["version"], plan["capability"], plan["user"], changes)
    if plan["magma"]:
        converge_magma(plan["magma"], False, changes)
    prepare(Target(plan), changes)
    return bool(changes.made)


def rehearse(plan: Dict[str, Any]) -> Dict[str, Any]:
    changes = Changes(check_mode=True)
    try:
        return {"is_settled": not _finds_work(plan, changes), "cautions": changes.warnings}
    except (Refusal, OSError):
        return {"is_settled": False}  # The role that it concerns will say it, and in its turn.

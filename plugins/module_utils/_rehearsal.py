"""Every role's own step in check mode, in one visit. A board on which none finds work can go straight to its checks."""

from typing import Any, Dict

from ._apt import clear_inbox, outstanding
from ._apt_hold import converge_holds
from ._changes import Changes
from ._cuda_setup import set_up_cuda
from ._errors import Refusal
from ._magma import converge_magma
from ._swap import ensure_swap
from ._swap_plan import SwapWish
from ._swap_size import parse_size
from ._torch_install import prepare
from ._torch_target import Target
from ._volume import ensure_volume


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

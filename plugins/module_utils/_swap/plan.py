"""How large the swap file is to be, and what may be switched off: pure functions of the swap's description."""

from typing import List, NamedTuple, Optional, Sequence

from .._base.errors import Refusal
from .._base.units import GIB, MIB
from .._system.filesystems import LINUX_FILESYSTEMS
from .scan import Area, Swap
from .size import size_text, wanted_disk_swap

# auto leaves this much of a filesystem to the user, and makes no file and no change smaller than a step.
HEADROOM = GIB
STEP = 256 * MIB
_MEMORY_MARGIN = 128 * MIB


class SwapWish(NamedTuple):
    size: Optional[int]  # None for auto.
    disable_zram: bool = False
    build: bool = False
    reserve: int = 0  # What an install is about to need on the same filesystem.


class SwapPlan(NamedTuple):
    size: int
    remakes: bool
    leaves_as_is: bool = False  # Our files stay untouched, wherever they are.
    is_short: bool = False  # auto wanted more than there was room for.
    warnings: Sequence[str] = ()


def cannot_swap(swap: Swap) -> Optional[str]:
    kind = swap.room.kind
    if swap.kernel_problem or (kind in LINUX_FILESYSTEMS and (kind != "btrfs" or swap.kernel_major >= 5)):
        return swap.kernel_problem
    return f"the {kind} filesystem at {swap.room.mount} cannot hold a swap file with this kernel"


def refuse_crowding(leaving: Sequence[Area], areas: Sequence[Area], available: int, added: int = 0) -> None:
    """Room in zram does not count: it is the same memory."""
    used = sum(area.used for area in leaving)
    elsewhere = available + added + sum(a.size - a.used for a in areas if a not in leaving and not a.is_zram)
    if used and used + _MEMORY_MARGIN > elsewhere:
        raise Refusal(
            f"{', '.join(area.path for area in leaving)} cannot be switched off: {size_text(used)} is in use there, "
            f"and memory and other swap have room for {size_text(max(elsewhere - _MEMORY_MARGIN, 0))}. "
            "Stop some programs and run again."
        )


def _own_size(swap: Swap) -> int:
    return swap.file.size if swap.file.state == "ours" else 0


def _our_paths(swap: Swap) -> List[str]:
    return [file.path for file in (swap.file, *swap.former) if file.state == "ours"]


def _refuse_unsafe_switch_off(swap: Swap, plan: SwapPlan, zram: bool) -> None:
    """A file is remade before anything else is on. Former files and zram go after it is."""
    own = [area for area in swap.areas if area.path == swap.file.path and _own_size(swap)]
    replaced = own if not plan.leaves_as_is and (plan.remakes or not plan.size) else []
    refuse_crowding(replaced, swap.areas, swap.available_memory)
    former = [] if plan.leaves_as_is else [path for path in _our_paths(swap) if path != swap.file.path]
    later = [area for area in swap.areas if area.path in former or (zram and area.is_zram)]
    added = plan.size if not plan.leaves_as_is and (replaced or not own) else 0
    if later:
        refuse_crowding(replaced + later, swap.areas, swap.available_memory, added)


def _plan(swap: Swap, size: int) -> SwapPlan:
    """A file that others could open is made anew: whoever still has it open could read and write all memory."""
    is_fit = _own_size(swap) == size and swap.file.is_sound and swap.file.is_private
    return SwapPlan(size, remakes=size > 0 and not is_fit)


def _as_is(swap: Swap, *warnings: str) -> SwapPlan:
    return SwapPlan(_own_size(swap), remakes=False, leaves_as_is=True, warnings=warnings)


def _explicit(swap: Swap, size: int, reserve: int) -> SwapPlan:
    path, problem = swap.file.path, cannot_swap(swap)
    if swap.file.state == "foreign":
        if swap.file.size == size and path in [area.path for area in swap.areas]:
            return _plan(swap, 0)
        raise Refusal(
            f"{path} is a swap file of {size_text(swap.file.size)} that this collection did not make, so it is not "
            "changed. Switch it off with swapoff, delete it and take its line out of /etc/fstab, "
            "or set jetson_swap_path to another file."
        )
    if problem:
        raise Refusal(
            f"There can be no swap at {path}: {problem}. Change jetson_swap_path, or set jetson_swap_size: 0."
        )
    room = swap.room.free + _own_size(swap) - reserve
    if size > max(room, _own_size(swap)):
        beside = " beside what is to be installed" if reserve else ""
        raise Refusal(
            f"A swap file of {size_text(size)} does not fit on {swap.room.mount}, which has room for "
            f"{size_text(max(room, 0))}{beside}. Make jetson_swap_size smaller or auto, or free some space."
        )
    return _plan(swap, size)


def _auto(swap: Swap, wish: SwapWish) -> SwapPlan:
    ours, own = _our_paths(swap), _own_size(swap)
    others = sum(area.size for area in swap.areas if not area.is_zram and area.path not in ours)
    lacking = (wanted_disk_swap(swap.memory, wish.build) - others) // MIB * MIB
    # A larger file stays: someone asked for it, or a build did.
    had = max([own, *(file.size for file in swap.former if file.state == "ours")])
    wanted = max(lacking if lacking >= had + STEP else 0, had)
    if not wanted:
        return _plan(swap, 0)
    problem = "it is a swap file that this collection did not make" if swap.file.state == "foreign" else None
    if problem or cannot_swap(swap):
        return _as_is(swap, f"No swap file is set up at {swap.file.path}: {problem or cannot_swap(swap)}.")

    size = min(wanted, max(swap.room.free + own - wish.reserve - HEADROOM, 0) // MIB * MIB)
    if size < own + STEP and wish.reserve <= swap.room.free:
        size = own
    elif size < min(STEP, wanted):
        size = 0
    if size + STEP > wanted and size:
        return _plan(swap, size)
    outcome = f"has {size_text(size)}" if size else "is left out"
    warning = (
        f"The swap file {swap.file.path} {outcome}, though {size_text(wanted)} would suit this board: "
        f"{swap.room.mount} has too little space. Free some, add a drive, or set jetson_swap_size."
    )
    plan = _as_is(swap) if had and not (own or size) else _plan(swap, size)
    return plan._replace(is_short=True, warnings=[warning])


def plan_swap(swap: Swap, wish: SwapWish) -> SwapPlan:
    if swap.file.state == "other" and wish.size != 0:
        raise Refusal(
            f"{swap.file.path} exists and is not a swap file, so it is not overwritten. "
            "Move it away, or set jetson_swap_path to another file's path."
        )
    if wish.size is None:
        plan = _auto(swap, wish)
        try:
            _refuse_unsafe_switch_off(swap, plan, zram=False)
        except Refusal as refusal:
            plan = _as_is(swap, f"The swap file stays as it is. {refusal}")
    else:
        plan = _explicit(swap, wish.size, wish.reserve) if wish.size else _plan(swap, 0)
    _refuse_unsafe_switch_off(swap, plan, wish.disable_zram)
    return plan


def growth(swap: Swap, plan: SwapPlan) -> int:
    """The space that the plan takes on the file's filesystem; negative where it gives some back."""
    return plan.size - _own_size(swap)

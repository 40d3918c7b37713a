"""The most space that a run takes at one time, per filesystem."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...module_utils._apt.converge import AptResult
from ...module_utils._apt.views import LISTS_BYTES
from ...module_utils._base.errors import Refusal
from ...module_utils._formats.distributions import brings_own_cuda
from ...module_utils._formats.wheel_size import megabytes
from ...module_utils._model.places import Room
from ...module_utils._model.plan import BuildLine, Package, Plan
from ...module_utils._model.system import Claim
from ...module_utils._swap.plan import SwapWish, growth, plan_swap
from ...module_utils._swap.scan import Swap
from ...module_utils._swap.size import size_text
from .knowledge import Knowledge

MB = 1_000_000
RESERVE = 200 * MB
# Dependencies are resolved later, on a board, and counted exactly before they are installed. As (wheels, installed).
USUAL_DEPENDENCIES = (60 * MB, 250 * MB)
CUDA_DEPENDENCIES = (2600 * MB, 4000 * MB)
_WAY_OUT = "Free some space, add a drive with jetson_nvme_device, or set jetson_data_dir to a folder on a larger one."


class Demand(NamedTuple):
    place: str  # One of the survey's places.
    purpose: str
    size: int


def dependencies_of(torch: Package) -> tuple[int, int]:
    return CUDA_DEPENDENCIES if brings_own_cuda(torch.requires) else USUAL_DEPENDENCIES


def demands(
    plan: Plan, knowledge: Knowledge, is_new_torch: bool, apt: AptResult, own_builds: Sequence[BuildLine] = ()
) -> list[Demand]:
    """The old torch is not counted as freed: pip keeps it until the new one is in."""
    sent = sum(file.get("bytes", 0) for file in knowledge.files.values())
    installed = sum(file.get("installed_bytes", 0) for file in knowledge.files.values())
    if is_new_torch:
        wheels, unpacked = dependencies_of(plan.pytorch.install["torch"])
        sent, installed = sent + wheels, installed + unpacked
    room, staged = knowledge.survey.room, knowledge.survey.staged_bytes
    unpacked_ahead = max(staged - sent, 0) if room["staging"].device == room["storage"].device else 0
    return [
        Demand("staging", "wheels in transit", max(sent - staged, 0)),
        Demand("storage", "the environment", max(installed - unpacked_ahead, 0)),
        Demand("storage", "the environment's copy", max(plan.place.move.bytes, 0) if plan.place.move else 0),
        Demand("storage", "what is yet to be compiled", sum(line.result_bytes for line in plan.builds)),
        Demand("builds", "compiling", max((line.lacking_bytes for line in own_builds), default=0)),
        Demand("apt_cache", "apt's downloads", apt.download_bytes + LISTS_BYTES if apt.packages else 0),
        Demand("system", "apt packages", apt.installed_bytes),
    ]


def with_claims(
    wanted: Sequence[Demand], room: Mapping[str, Room], claims: Sequence[Claim]
) -> tuple[list[Demand], dict[str, Room]]:
    """Each claim is a place of its own."""
    more = [Demand(claim.purpose, claim.purpose, claim.size) for claim in claims]
    return [*wanted, *more], {**room, **{claim.purpose: claim.room for claim in claims}}


def reserve_beside(swap: Swap, all_needs: Sequence[Demand], room: Mapping[str, Room]) -> int:
    """What the swap file must leave free."""
    size = sum(need.size for need in all_needs if room[need.place].device == swap.room.device)
    return size + RESERVE if size else 0


def room_after_swap(swap: Swap, wish: SwapWish, room: Mapping[str, Room]) -> dict[str, Room]:
    """A swap file that grows has already left the reserve free, but one that shrinks or moves away helps."""
    plan = plan_swap(swap, wish)
    freed: Counter[int | str | None] = Counter({swap.room.device: max(-growth(swap, plan), 0)})
    for file in swap.former:
        freed[file.device] += file.size if file.state == "ours" and not plan.leaves_as_is else 0
    return {place: found._replace(free=found.free + freed[found.device]) for place, found in room.items()}


def refuse_lack_of_memory(own_builds: Sequence[BuildLine], swap: Swap, wish: SwapWish) -> None:
    others = [area for area in swap.areas if area.path != swap.file.path and not (wish.disable_zram and area.is_zram)]
    total = swap.memory + sum(area.size for area in others) + (plan_swap(swap, wish).size if own_builds else 0)
    for line in own_builds:
        if total < line.least_memory_bytes:
            raise Refusal(
                f"Compiling {line.title} needs {size_text(line.least_memory_bytes)} of memory and swap, and this "
                f"board would have {size_text(total)}. Make room for more swap, or raise jetson_swap_size."
            )


def refuse_shortfall(all_needs: Sequence[Demand], room: Mapping[str, Room]) -> None:
    by_device: dict[int | str, list[Demand]] = {}
    for need in all_needs:
        if need.size:
            by_device.setdefault(room[need.place].device, []).append(need)
    problems = []
    for shared in by_device.values():
        filesystem, total = room[shared[0].place], sum(need.size for need in shared) + RESERVE
        if total > filesystem.free:
            parts = ", ".join(f"{megabytes(need.size)} for {need.purpose}" for need in shared)
            problems.append(
                f"Too little space on {filesystem.mount}: {megabytes(total)} is needed ({parts}, "
                f"{megabytes(RESERVE)} to spare) and {megabytes(filesystem.free)} is free."
            )
    if problems:
        raise Refusal(" ".join([*problems, _WAY_OUT]))

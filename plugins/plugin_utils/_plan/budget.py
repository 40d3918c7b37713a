"""The most space that a run takes at one time, per filesystem."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ...module_utils._apt.install import LISTS_BYTES
from ...module_utils._base.errors import Refusal
from ...module_utils._formats.distributions import brings_own_cuda
from ...module_utils._formats.wheel_size import megabytes
from ...module_utils._swap.plan import SwapWish, growth, plan_swap
from ...module_utils._swap.scan import Swap
from ...module_utils._swap.size import size_text

MB = 1_000_000
RESERVE = 200 * MB
# Dependencies are resolved later, on a board, and counted exactly before they are installed. As (wheels, installed).
USUAL_DEPENDENCIES = (60 * MB, 250 * MB)
CUDA_DEPENDENCIES = (2600 * MB, 4000 * MB)
_WAY_OUT = "Free some space, add a drive with jetson_nvme_device, or set jetson_data_dir to a folder on a larger one."


class Need(NamedTuple):
    place: str  # One of the survey's places.
    purpose: str
    size: int


def dependencies_of(torch: Mapping[str, Any]) -> tuple[int, int]:
    return CUDA_DEPENDENCIES if brings_own_cuda(torch["requires"]) else USUAL_DEPENDENCIES


def needs(
    plan: Mapping[str, Any],
    files: Sequence[Mapping[str, Any]],
    apt: Mapping[str, Any],
    staged: int,
    own_builds: Sequence[Mapping[str, Any]] = (),
) -> list[Need]:
    """The old torch is not counted as freed: pip keeps it until the new one is in."""
    sent = sum(file.get("bytes", 0) for file in files)
    installed = sum(file.get("installed_bytes", 0) for file in files)
    if plan["is_new_torch"]:
        wheels, unpacked = dependencies_of(plan["install"]["torch"])
        sent, installed = sent + wheels, installed + unpacked
    return [
        Need("staging", "wheels in transit", max(sent - staged, 0)),
        Need("storage", "the environment", installed),
        Need("storage", "the environment's copy", max(plan["venv"]["move"]["bytes"], 0) if plan["venv"]["move"] else 0),
        Need("storage", "what is yet to be compiled", sum(line["result_bytes"] for line in plan["builds"])),
        Need("builds", "compiling", max((line["lacking_bytes"] for line in own_builds), default=0)),
        Need("apt_cache", "apt's downloads", apt["download_bytes"] + LISTS_BYTES if apt["packages"] else 0),
        Need("system", "apt packages", apt["installed_bytes"]),
    ]


def reserve_beside(swap: Swap, all_needs: Sequence[Need], room: Mapping[str, Mapping[str, Any]]) -> int:
    """What the swap file must leave free."""
    size = sum(need.size for need in all_needs if room[need.place]["device"] == swap.room["device"])
    return size + RESERVE if size else 0


def room_after_swap(swap: Swap, wish: SwapWish, room: Mapping[str, Mapping[str, Any]]) -> dict[str, Mapping[str, Any]]:
    """A swap file that grows has already left the reserve free, but one that shrinks or moves away helps."""
    plan = plan_swap(swap, wish)
    freed = Counter({swap.room["device"]: max(-growth(swap, plan), 0)})
    for file in swap.former:
        freed[file.device] += file.size if file.state == "ours" and not plan.leaves_as_is else 0
    return {place: {**found, "free": found["free"] + freed[found["device"]]} for place, found in room.items()}


def refuse_lack_of_memory(own_builds: Sequence[Mapping[str, Any]], swap: Swap, wish: SwapWish) -> None:
    others = [area for area in swap.areas if area.path != swap.file.path and not (wish.disable_zram and area.is_zram)]
    total = swap.memory + sum(area.size for area in others) + (plan_swap(swap, wish).size if own_builds else 0)
    for line in own_builds:
        if total < line["least_memory_bytes"]:
            raise Refusal(
                f"Compiling {line['title']} needs {size_text(line['least_memory_bytes'])} of memory and swap, and this "
                f"board would have {size_text(total)}. Make room for more swap, or raise jetson_swap_size."
            )


def refuse_shortfall(all_needs: Sequence[Need], room: Mapping[str, Mapping[str, Any]]) -> None:
    by_device: dict[int, list[Need]] = {}
    for need in all_needs:
        if need.size:
            by_device.setdefault(room[need.place]["device"], []).append(need)
    problems = []
    for shared in by_device.values():
        filesystem, total = room[shared[0].place], sum(need.size for need in shared) + RESERVE
        if total > filesystem["free"]:
            parts = ", ".join(f"{megabytes(need.size)} for {need.purpose}" for need in shared)
            problems.append(
                f"Too little space on {filesystem['mount']}: {megabytes(total)} is needed ({parts}, "
                f"{megabytes(RESERVE)} to spare) and {megabytes(filesystem['free'])} is free."
            )
    if problems:
        raise Refusal(" ".join([*problems, _WAY_OUT]))

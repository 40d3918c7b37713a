import random

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.module_utils._base.units import GIB, MIB
from ansible_collections.edgeml.jetson.plugins.module_utils._model.places import Room
from ansible_collections.edgeml.jetson.plugins.module_utils._swap.plan import SwapWish, growth, plan_swap
from ansible_collections.edgeml.jetson.plugins.module_utils._swap.scan import Area, Swap, SwapFile
from ansible_collections.edgeml.jetson.plugins.module_utils._swap.size import parse_size
from ansible_collections.edgeml.jetson.plugins.plugin_utils._plan.budget import Demand, reserve_beside, room_after_swap

ZRAM = Area("/dev/zram0", 2 * GIB, 0)


def board(own=0, used=0, free=50 * GIB, memory=3.9, available=GIB, areas=(ZRAM,), former=(), kind="ext4", **options):
    file = SwapFile("/s", "ours", own) if own else SwapFile("/s", "absent")
    areas = [*areas, *([Area("/s", own, used)] if own else [])]
    room = Room(1, "/", kind, free)
    return Swap(file, list(former), areas, int(memory * GIB), available, room, **options)


@pytest.mark.parametrize(
    ("value", "size"),
    [
        *((value, 8 * GIB) for value in ("8G", "8GB", "8 GiB", "8g", "8192M", " 8.0Gi ", "8388608k", "8589934592B")),
        *(("1.5G", 1536 * MIB), (".5g", 512 * MIB), (0, 0), ("0", 0), ("0G", 0), ("Auto", None)),
    ],
)
def test_sizes_as_people_write_them(value, size):
    assert parse_size("size", value) == size


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        *((value, "no unit") for value in (8, "8192", 1.5)),
        *((value, "comma") for value in ("1,5G", "8,192M")),
        *((value, "not a size") for value in ("-1G", "8 gigs", "", False, "\u0668G", "9" * 5000)),
        *((value, "from 1M to 1T") for value in ("8K", "2T")),
    ],
)
def test_an_ambiguous_size_names_the_cause(value, cause):
    with pytest.raises(Refusal, match=cause):
        parse_size("size", value)


@pytest.mark.parametrize(
    ("memory", "usual", "for_a_build"), [(1.9, 6, 16), (3.9, 4, 16), (7.4, 2, 16), (15.3, 2, 8), (61.4, 2, 4)]
)
def test_auto_goes_by_the_memory_and_never_counts_zram(memory, usual, for_a_build):
    sizes = [plan_swap(board(memory=memory), SwapWish(None, build=build)).size / GIB for build in (False, True)]
    assert sizes == [usual, for_a_build]


@pytest.mark.parametrize(("theirs", "ours"), [(GIB, 3 * GIB), (4 * GIB, 0), (4 * GIB - 4096, 0)])
def test_auto_counts_the_disk_swap_that_is_there(theirs, ours):
    assert plan_swap(board(areas=[Area("/swapfile", theirs, 0)]), SwapWish(None))[::4] == (ours, ())


def test_auto_never_blocks_an_install_and_settles_at_once():
    chance = random.Random(3)
    for _ in range(5000):
        own, free, reserve = (chance.choice([0, 1, 1]) * chance.randrange(9000) * MIB for _ in range(3))
        swap = board(own, free=free)
        plan = plan_swap(swap, SwapWish(None, reserve=reserve))
        left = free - growth(swap, plan)
        assert left >= min(reserve, free + own)
        assert plan.size >= own or reserve > free
        assert plan.size <= own or left >= reserve + GIB
        assert bool(plan.warnings) == plan.is_short
        assert plan.is_short or plan.size > 3.7 * GIB
        if plan.size >= own:
            assert not plan_swap(board(plan.size, free=left), SwapWish(None, reserve=reserve)).remakes


def test_the_budget_counts_what_auto_gives_back():
    swap = board(4 * GIB, free=GIB)
    room = {"storage": swap.room, "system": swap.room._replace(device=2)}
    reserve = reserve_beside(swap, [Demand("storage", "", 2 * GIB), Demand("system", "", GIB)], room)
    assert reserve == 2 * GIB + 200_000_000
    after = room_after_swap(swap, SwapWish(None, reserve=reserve), room)
    assert (after["storage"].free > reserve, after["system"].free) == (True, GIB)
    moving = board(former=[SwapFile("/old", "ours", 4 * GIB, device=2)])
    assert room_after_swap(moving, SwapWish(None), room)["system"].free == 5 * GIB


@pytest.mark.parametrize("size", [0, GIB, 8 * GIB])
def test_swap_is_switched_off_only_when_its_pages_fit_elsewhere(size):
    crowded = board(4 * GIB, used=2 * GIB)
    with pytest.raises(Refusal, match="/s cannot be switched off: 2 GiB is in use there"):
        plan_swap(crowded, SwapWish(size))
    assert plan_swap(board(4 * GIB, used=2 * GIB, areas=[Area("/dev/sda2", 2 * GIB, 0)]), SwapWish(size)).size == size


def test_auto_leaves_a_crowded_file_alone():
    plan = plan_swap(board(2 * GIB, used=2 * GIB), SwapWish(None))
    assert (plan.leaves_as_is, plan.size) == (True, 2 * GIB)
    assert "Stop some programs" in plan.warnings[0]


@pytest.mark.parametrize("path", ["/old", "/dev/zram0"])
def test_the_new_file_takes_the_pages_of_a_former_one_and_of_zram(path):
    swap = board(areas=[Area(path, 2 * GIB, 2 * GIB)], former=[SwapFile("/old", "ours", 2 * GIB)])
    assert plan_swap(swap, SwapWish(2 * GIB, disable_zram=True)).remakes
    with pytest.raises(Refusal, match=f"{path} cannot be switched off"):
        plan_swap(swap, SwapWish(512 * MIB, disable_zram=True))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"kernel_problem": "no CONFIG_SWAP"}, "no CONFIG_SWAP"),
        ({"kind": "btrfs", "kernel_major": 4}, "the btrfs filesystem"),
        ({"kind": "nfs4"}, "the nfs4 filesystem"),
    ],
)
def test_where_swap_is_impossible_a_size_is_refused_and_auto_warns(options, cause):
    with pytest.raises(Refusal, match=cause):
        plan_swap(board(**options), SwapWish(GIB))
    plan = plan_swap(board(**options), SwapWish(None))
    assert (plan.size, plan.leaves_as_is, cause in plan.warnings[0]) == (0, True, True)

"""swap_file on loop devices, with real swapon."""

import itertools

import pytest

from simulator import run
from simulator.loops import MIB, STOCK_FSTAB

A, B = "/mnt/disk/swap-a", "/mnt/disk/deeper/swap-b"


def mounted(board, mebibytes=256, kind="ext4"):
    disk = board.add_disk(mebibytes)
    run(f"mkfs.{kind}", "-q", disk.path)
    board.root(f"mkdir -p /mnt/disk && mount {disk.path} /mnt/disk")


def swap(board, path=A, **options):
    result = board.module("swap_file", path=path, **options)
    assert not result.get("failed"), result["msg"]
    return result


def line(path):
    return f"{path} none swap sw,nofail,x-edgeml.jetson=1 0 0\n"


def files(board):
    return board.root("find /mnt -type f; find /etc/systemd/system -path '*.swap.d*' -type f").stdout.split()


def assert_swap_is(board, path, mebibytes):
    assert board.active_swap() == ({path: mebibytes} if mebibytes else {})
    assert board.fstab.read_text() == STOCK_FSTAB + (line(path) if mebibytes else "")
    unit = run("systemd-escape", "--path", "--suffix=swap", path).stdout.strip()
    assert files(board) == ([path, f"/etc/systemd/system/{unit}.d/edgeml-jetson.conf"] if mebibytes else [])
    if mebibytes:
        status = (board.files / path[1:]).stat()
        assert (status.st_mode & 0o7777, status.st_uid) == (0o600, 0)
        assert status.st_blocks * 512 >= status.st_size == mebibytes * MIB


def test_create_grow_shrink_move_and_remove_each_predicted_and_repeated(nano):
    mounted(nano)
    before = (A, 0)
    for path, size, mebibytes in ((A, "32M", 32), (A, "0.125 GiB", 128), (A, "16mb", 16), (B, "16M", 16), (B, 0, 0)):
        predicted = swap(nano, path, size=size, check_mode=True)
        assert_swap_is(nano, *before)
        assert swap(nano, path, size=size)["changes"] == predicted["changes"]
        assert_swap_is(nano, path, mebibytes)
        assert not swap(nano, path, size=size).get("changed")
        before = (path, mebibytes)


@pytest.mark.parametrize("kind", ["xfs", "btrfs", "ext3"])
def test_other_filesystems(nano, kind):
    mounted(nano, 320, kind)
    swap(nano, size="16M")
    assert_swap_is(nano, A, 16)


def test_a_file_of_ours_is_repaired(nano):
    mounted(nano)
    swap(nano, size="16M")
    for harm in (f"chmod 644 {A}", f"swapoff {A}", f"swapoff {A}; fallocate -p -o 1M -l 1M {A}"):
        nano.root(harm)
        assert swap(nano, size="16M")["changed"]
        assert_swap_is(nano, A, 16)


@pytest.mark.parametrize(
    ("setup", "size", "words"),
    [
        (f"echo thesis > {A}", "16M", "is not a swap file, so it is not overwritten"),
        (f"echo thesis > {A}", "auto", "is not a swap file"),
        (f"ln -s /etc/passwd {A}", "16M", "is not a swap file"),
        (f"mkdir {A}", "16M", "is not a swap file"),
        (f"fallocate -l 8M {A}; mkswap {A}; swapon {A}", "16M", "that this collection did not make"),
        ("true", "1G", "does not fit on /mnt/disk"),
        ("true", 8, "with no unit"),
        ("mount -t tmpfs tmpfs /mnt/disk", "16M", "the tmpfs filesystem at /mnt/disk cannot hold a swap file"),
        ("umount /mnt/disk; echo 'UUID=1 /mnt/disk ext4 nofail' >> /etc/fstab", "16M", "in fstab but not mounted"),
        (f"printf 'UUID=1 /mnt/gone ext4\\n{line('/mnt/gone/s')}' >> /etc/fstab", "16M", "in fstab but not mounted"),
    ],
)
def test_a_refusal_changes_nothing(nano, setup, size, words):
    mounted(nano)
    nano.root(setup)
    state = "find /mnt /etc/fstab -printf '%p %s\n' -type f -exec sha256sum {} +; grep /mnt /proc/swaps || true"
    before = nano.root(state).stdout
    assert words in nano.module("swap_file", path=A, size=size)["msg"]
    assert nano.root(state).stdout == before


def test_removal_spares_what_is_not_ours(nano):
    mounted(nano)
    nano.root(f"fallocate -l 8M {A}; mkswap {A}; swapon {A}; mkdir /mnt/disk/deeper; echo thesis > {B}")
    nano.fstab.write_text(f"{A} none swap sw\n{line(B)}")
    swap(nano, size=0)
    assert (nano.active_swap(), nano.root(f"cat {B}").stdout) == ({A: 8}, "thesis\n")
    assert nano.fstab.read_text() == f"{A} none swap sw\n"


def test_a_file_that_the_kernel_turns_down_is_not_left_behind(nano):
    """btrfs cannot swap to a file whose blocks it keeps twice, which only swapon finds out."""
    disk = nano.add_disk(320)
    run("mkfs.btrfs", "-q", "--data", "dup", disk.path)
    nano.root(f"mkdir /mnt/disk && mount {disk.path} /mnt/disk")
    assert "The kernel does not take" in nano.module("swap_file", path=A, size="16M")["msg"]
    assert not nano.module("swap_file", path=A, size="16M").get("changed")
    assert_swap_is(nano, A, 0)


def test_auto_yields_on_a_small_drive_and_then_rests(nano):
    if [row for row in nano.root("tail -n +2 /proc/swaps").stdout.splitlines() if "zram" not in row]:
        pytest.skip("This machine has disk swap of its own, which auto would count.")
    mounted(nano, 2048)
    result = swap(nano)
    size = result["size_bytes"] // MIB
    assert (result["short_of_space"], 512 < size < 1024) == (True, True)
    assert "/mnt/disk has too little space" in result["warnings"][0]
    assert not swap(nano).get("changed")
    assert_swap_is(nano, A, size)
    assert "is left out" in swap(nano, reserve=1500 * MIB)["warnings"][0]
    assert_swap_is(nano, A, 0)


@pytest.mark.parametrize(("first", "path", "mebibytes"), [(0, A, 16), (8, A, 16), (16, B, 16), (16, A, 0)], ids=str)
@pytest.mark.slow
def test_one_rerun_finishes_a_run_that_was_killed_anywhere(nano, first, path, mebibytes):
    mounted(nano)
    for cut in itertools.count(1):
        swap(nano, size=f"{first}M")
        if nano.module("swap_file", cut_at=cut, path=path, size=f"{mebibytes}M"):
            break
        assert nano.fstab.read_text().replace(line(A), "").replace(line(B), "") == STOCK_FSTAB
        swap(nano, path, size=f"{mebibytes}M")
        assert_swap_is(nano, path, mebibytes)
    assert cut > 4

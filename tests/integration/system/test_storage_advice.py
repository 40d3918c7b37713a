"""Storage on a board whose user owns the drive, its diffs and messages, and their advice followed to the letter."""

import re

import pytest

from simulator import run
from simulator.loops import STOCK_FSTAB

SWAP = "/mnt/disk/data/swapfile"
SHARE = "//nas/share /media/nas cifs username=me,password=hunter2,nofail 0 0\n"
ROOTS = "find /mnt/roots -printf '%p %u %m %s\n'"


def mounted(board):
    disk = board.add_disk(128)
    run("mkfs.ext4", "-q", disk.path)
    board.root(f"mkdir -p /mnt/disk /mnt/roots && mount {disk.path} /mnt/disk && chown robot: /mnt/disk")
    return disk


def as_robot(board, script):
    return board.root(f"runuser -u robot -- sh -c '{script}'")


def works(board, module, **options):
    result = board.module(module, **options)
    assert not result.get("failed"), result["msg"]
    return result


def refusal(board, module, **options):
    result = board.module(module, **options)
    assert (result.get("failed"), result.get("changed")) == (True, None)
    return result["msg"]


def take_out(board, word):
    board.fstab.write_text("".join(line for line in board.fstab.read_text().splitlines(True) if word not in line))


@pytest.mark.parametrize("check_mode", [True, False])
def test_a_diff_of_fstab_shows_our_lines_only(nano, check_mode):
    mounted(nano)
    nano.fstab.write_text(STOCK_FSTAB + SHARE.strip())
    results = [
        works(nano, "swap_file", path=SWAP, size="8M", check_mode=check_mode),
        works(nano, "nvme_volume", device=nano.add_disk().path, check_mode=check_mode),
    ]
    for result in results:
        (diff,) = [diff for diff in result["diff"] if diff.get("after_header") == "/etc/fstab"]
        assert "hunter2" not in str(result)
        assert (diff["before"], diff["after"].count("\n"), "x-edgeml.jetson" in diff["after"]) == ("", 1, True)
    assert SHARE.strip() in nano.fstab.read_text()


def test_a_share_at_the_mount_point_is_named_without_its_password(nano):
    disk, source = nano.add_disk(), "curlftpfs#ftp://me:hunter2@nas/files"
    nano.fstab.write_text(f"{source} /mnt/nvme fuse nofail 0 0\n")
    listed = refusal(nano, "nvme_volume", device=disk.path)
    take_out(nano, "/mnt/nvme")
    nano.root(f"mkdir /mnt/nvme && mount -t tmpfs '{source}' /mnt/nvme")
    in_use = refusal(nano, "nvme_volume", device=disk.path)
    assert ["nas/files" in text and "hunter2" not in text for text in (listed, in_use)] == [True, True]
    nano.root("umount /mnt/nvme")
    assert works(nano, "nvme_volume", device=disk.path)["mounted"]


def test_no_swap_file_is_made_or_removed_through_the_users_link(nano):
    mounted(nano)
    nano.root("echo data > /mnt/roots/swapfile.edgeml-jetson-unfinished")
    before = nano.root(ROOTS).stdout
    as_robot(nano, "ln -s /mnt/roots /mnt/disk/data")
    for size in ("8M", 0):
        assert "/mnt/disk/data is a link" in refusal(nano, "swap_file", path=SWAP, size=size)
    assert nano.root(ROOTS).stdout == before

    as_robot(nano, "rm /mnt/disk/data && mkdir /mnt/disk/mine && ln -s mine /mnt/disk/data")
    works(nano, "swap_file", path=SWAP, size="8M")
    assert nano.active_swap() == {"/mnt/disk/mine/swapfile": 8}


def test_memory_is_not_swapped_to_a_file_that_the_user_made(nano):
    mounted(nano)
    planted = f"fallocate -l 8M {SWAP} && /sbin/mkswap -L edgeml-jetson {SWAP} && ln {SWAP} /mnt/disk/peephole"
    as_robot(nano, f"mkdir /mnt/disk/data && {planted}")
    works(nano, "swap_file", path=SWAP, size="8M")
    assert nano.active_swap() == {SWAP: 8}
    assert nano.root(f"stat -c '%U %a %h' {SWAP}").stdout == "root 600 1\n"


def test_no_drive_is_mounted_through_the_users_link(nano):
    mounted(nano)
    disk = nano.add_disk()
    before = disk.hash()
    as_robot(nano, "ln -s /mnt/roots /mnt/disk/ssd")
    assert "/mnt/disk/ssd is a link" in refusal(nano, "nvme_volume", device=disk.path, mount="/mnt/disk/ssd")
    assert disk.hash() == before
    as_robot(nano, "rm /mnt/disk/ssd")
    works(nano, "nvme_volume", device=disk.path, mount="/mnt/disk/ssd")
    assert nano.root("findmnt -no SOURCE /mnt/disk/ssd").stdout == f"{disk.part(1)}\n"
    assert not works(nano, "nvme_volume", device=disk.path, mount="/mnt/disk/ssd").get("changed")


@pytest.mark.parametrize("has_its_line", [True, False])
def test_a_swap_file_stays_when_its_path_is_left_out(nano, has_its_line):
    mounted(nano)
    works(nano, "swap_file", path=SWAP, size="8M")
    listed = nano.fstab.read_text()
    nano.fstab.write_text(listed if has_its_line else STOCK_FSTAB)
    assert works(nano, "swap_file", size="8M", check_mode=True)["path"] == SWAP
    works(nano, "swap_file", size="8M")
    assert (nano.active_swap(), nano.fstab.read_text()) == ({SWAP: 8}, listed)


def test_the_advice_about_what_is_at_the_swap_files_path_works(nano):
    mounted(nano)
    options = {"path": SWAP, "size": "16M"}
    nano.root(f"mkdir /mnt/disk/data && fallocate -l 8M {SWAP} && mkswap {SWAP} && swapon {SWAP}")
    nano.fstab.write_text(f"{STOCK_FSTAB}{SWAP} none swap sw\n")
    assert "with swapoff, delete it and take its line out of /etc/fstab" in refusal(nano, "swap_file", **options)
    nano.root(f"swapoff {SWAP} && rm {SWAP} && echo thesis > {SWAP}")
    take_out(nano, SWAP)
    assert "Move it away" in refusal(nano, "swap_file", **options)
    nano.root(f"mv {SWAP} {SWAP}.old")
    works(nano, "swap_file", **options)
    assert (nano.active_swap(), nano.root(f"cat {SWAP}.old").stdout) == ({SWAP: 16}, "thesis\n")


def test_both_ways_out_for_a_drive_that_is_not_mounted_work(nano):
    disk, options = nano.add_disk(), {"path": "/mnt/nvme/jetson/swapfile", "size": "8M"}
    works(nano, "nvme_volume", device=disk.path)
    works(nano, "swap_file", **options)
    lose_it = f"swapoff {options['path']} && umount /mnt/nvme"
    nano.root(lose_it)
    assert "Put the drive back, mount it and run again" in refusal(nano, "swap_file", **options)
    nano.root(f"mount {disk.part(1)} /mnt/nvme")
    works(nano, "swap_file", **options)

    nano.root(lose_it)
    new = nano.add_disk()
    assert "take its lines out of /etc/fstab" in refusal(nano, "nvme_volume", device=new.path)
    take_out(nano, "/mnt/nvme")
    works(nano, "nvme_volume", device=new.path)
    works(nano, "swap_file", **options)
    assert nano.active_swap() == {options["path"]: 8}


def test_the_advice_about_a_mount_point_with_files_noauto_and_a_clone_works(nano):
    disk, clone = nano.add_disk(), nano.add_disk()
    for each in (disk, clone):
        run("mkfs.ext4", "-q", "-U", uuid := "11111111-2222-4333-8444-555555555555", each.path)
    nano.root(f"mkdir -p /mnt/nvme/photos /media/clone && mount {clone.path} /media/clone")
    nano.fstab.write_text(f"{disk.path} /mnt/nvme ext4 noauto 0 0\n")
    assert "Replace noauto with nofail" in refusal(nano, "nvme_volume", device=disk.path)
    nano.fstab.write_text(nano.fstab.read_text().replace("noauto", "nofail"))
    for command in re.findall(r"'(.*?)'", refusal(nano, "nvme_volume", device=disk.path)):
        nano.root(command)
    assert "Move them away" in refusal(nano, "nvme_volume", device=disk.path)
    nano.root("mv /mnt/nvme/photos /mnt")
    assert works(nano, "nvme_volume", device=disk.path)["uuid"] != uuid


@pytest.mark.parametrize("serial", ["S1", pytest.param(None, marks=pytest.mark.slow)])
@pytest.mark.parametrize("damage", ["table", "filesystem", "filesystem beside the user's"])
def test_a_damaged_volume_can_be_given_up_as_advised(nano, damage, serial):
    disk = nano.add_disk(serial=serial)
    is_shared = damage.endswith("user's")
    device = disk.partition("size=20MiB", ",").part(2) if is_shared else disk.path
    if is_shared:
        run("mkfs.ext4", "-q", "-L", "theirs", disk.part(1))
    works(nano, "nvme_volume", device=device)
    nano.root("umount /mnt/nvme")
    disk.write({"table": 0, "filesystem": 1}.get(damage, 21) << 20, bytes(1 << 20))
    advice = refusal(nano, "nvme_volume", device=device)
    for command in re.findall(r"'(.*?)'", advice)[0].split(" && "):
        # A simulated board has no sfdisk, and its disk has the same name here.
        run(*command.split()) if re.match(f"sfdisk .* {disk.path} 2 ", command) else nano.root(command)
    take_out(nano, "/mnt/nvme")
    erase = re.findall(r"set jetson_nvme_erase to (\w+)", advice)
    assert works(nano, "nvme_volume", device=device, erase="".join(erase))["mounted"]
    assert not is_shared or "theirs" in run("blkid", "-p", disk.part(1)).stdout

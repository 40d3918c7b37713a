import collections
import random

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.module_utils._disks.choice import choose_volume, find_target
from ansible_collections.edgeml.jetson.plugins.module_utils._disks.contents import sample_extents
from ansible_collections.edgeml.jetson.plugins.module_utils._disks.disks import (
    Contents,
    Device,
    Disk,
    Machine,
    is_named_by,
)
from ansible_collections.edgeml.jetson.plugins.module_utils._system.fstab import parse_fstab

GB = 10**9
BLANK, EXT4 = Contents(is_blank=True), Contents("ext4", "u", free=GB)


def disk(path, *partitions, contents=BLANK, **options):
    parts = [Device(f"{path}p{n}", GB, number=n, **fields) for n, fields in enumerate(partitions, 1)]
    return Disk(Device(path, 9 * GB, Contents(table="gpt") if parts else contents), parts, **options)


def choose(machine, path, erase=None):
    return choose_volume(*find_target(machine, path), machine, "/mnt/nvme", erase)


def test_auto_takes_the_one_drive_that_is_not_the_systems():
    system, spare = disk("/dev/nvme0n1", {"mounts": ["/"]}), disk("/dev/nvme1n1", serial="B")
    others = [disk("/dev/sda"), disk("/dev/mmcblk1"), disk("/dev/zram0")]
    assert find_target(Machine([system, *others]), "auto") is None
    assert choose(Machine([system, spare, *others]), "auto").device.path == "/dev/nvme1n1"
    with pytest.raises(Refusal, match=r"nvme1n1 \(9.0 GB, serial number B\), /dev/nvme2n1"):
        find_target(Machine([system, spare, disk("/dev/nvme2n1")]), "auto")


@pytest.mark.parametrize("name", ["mtdblock0", "mmcblk0boot1", "mmcblk0rpmb", "zram11"])
def test_boot_flash_and_memory(name):
    with pytest.raises(Refusal, match="memory or boot flash"):
        choose(Machine([disk(f"/dev/{name}", serial="S")]), f"/dev/{name}", "S")


@pytest.mark.parametrize("path", ["/dev/nvme0n1", "/dev/nvme0n1p2", "/dev/md0", "/dev/dm-0", "/dev/dm-1"])
def test_a_root_on_lvm_on_raid_protects_all_that_shares_its_disks(path):
    below = ["/dev/md0", "/dev/nvme0n1p1"]
    root = Disk(Device("/dev/dm-0", GB, EXT4, mounts=["/"]), built_on=below)
    disks = [disk("/dev/nvme0n1", {}, {"contents": BLANK}, serial="S"), disk("/dev/md0", built_on=below[1:])]
    with pytest.raises(Refusal, match="/dev/dm-0 holds /"):
        choose(Machine([*disks, root, disk("/dev/dm-1", built_on=below)]), path)


@pytest.mark.parametrize(
    ("spec", "is_it"),
    [
        *((spec, True) for spec in ("/dev/a1", "UUID=AB-cd", 'LABEL="my ssd"', "/dev/disk/by-label/my\\x20ssd")),
        *((spec, True) for spec in ("PARTUUID=12-01/PARTNROFF=1", "/dev/disk/by-partuuid/12-01", "179:1")),
        *((spec, False) for spec in ("/dev/a", "UUID=ab", "PARTLABEL=", "tmpfs", "/dev/disk/by-id/ab-cd")),
    ],
)
def test_the_spellings_of_a_device(spec, is_it):
    device = Device("/dev/a1", GB, Contents("ext4", "ab-cd", "my ssd"), partuuid="12-01", spellings=["179:1"])
    assert is_named_by(spec, device) == is_it


def random_device(chance, path, number):
    def rarely(value, otherwise):
        return value if chance.random() < 0.07 else otherwise

    kinds = [BLANK, BLANK, Contents(), Contents(table="dos"), Contents("ext4", path, "edgeml-jetson", free=GB)]
    kinds += [Contents(kind, path, free=GB if kind == "ext4" else None) for kind in ("ext4", "ntfs", "swap", "xfs")]
    names = [None, None, "data", "edgeml-jetson", "edgeml-jetson-pending", rarely("APP", None)]
    return Device(
        *(path, GB, chance.choice(kinds), number),
        name=chance.choice(names) if number else None,
        mounts=rarely([chance.choice(["/", "/boot", "/media/x"])], []),
        is_swap=rarely(True, False),
        holders=rarely(["/dev/dm-0"], []),
        is_busy=rarely(True, False),
    )


def test_nothing_with_data_is_formatted_without_its_serial():
    chance, seen = random.Random(3), collections.Counter()
    for _ in range(20_000):
        parts = [random_device(chance, f"/dev/dp{n}", n) for n in range(1, chance.choice([1, 1, 2, 2, 3, 4]))]
        whole = random_device(chance, "/dev/d", 0)
        whole = whole._replace(contents=Contents(table="gpt")) if parts else whole
        drive = Disk(whole, parts, chance.choice(["S", "S", None, ""]), table_problem=chance.choice([None] * 9 + ["x"]))
        listed, named = chance.choice([*drive.devices, *[None] * 12]), chance.choice(drive.devices)
        place = chance.choice(["fstab", "crypttab", "roots"])
        specs = [listed.path] if listed else []
        machine = Machine([drive], **{place: parse_fstab(f"{specs[0]} /d x") if specs and place == "fstab" else specs})
        erase = chance.choice([None, None, "", "S", "S", "s"])
        try:
            _, device, action = choose(machine, named.path, erase)
        except Refusal:
            seen["refused"] += 1
            continue
        seen[action] += 1

        assert not any({"/", "/boot"} & set(each.mounts) or each.name == "APP" for each in drive.devices)
        assert not (listed and place == "roots")
        assert device is named or (named is whole and device in parts)
        if action == "adopt":
            assert device.contents.kind in ("ext4", "xfs")
            continue
        lost = drive.devices if device is whole else [device]
        assert not any("edgeml-jetson" in (e.name, e.contents.label) and e.contents.kind != "swap" for e in lost)
        for each in drive.devices if action == "erase" else lost:
            assert not any([each.mounts, each.is_swap, each.holders, each.is_busy, each is listed])
        if action == "erase":
            assert erase == drive.serial == "S"
        else:
            resumes = device.name == "edgeml-jetson-pending" and not device.contents.kind
            assert lost == [device]
            assert device.contents.is_blank or resumes
    assert min(seen[outcome] for outcome in ("refused", "adopt", "format", "erase")) > 300


@pytest.mark.parametrize("size", [16 << 20, (128 << 20) + 512, 2 * 10**12])
def test_samples_span_the_device_and_stay_small(size):
    extents = sorted(sample_extents(size))
    covered, widest_gap = 0, 0
    for offset, length in extents:
        widest_gap, covered = max(widest_gap, offset - covered), max(covered, offset + length)
    assert covered == size
    assert widest_gap <= (size / 2048 if size > 129 << 20 else 0)
    assert sum(length for _, length in extents) < 160 << 20

"""nvme_volume on loop devices."""

import itertools
import struct

import pytest

from simulator import run, write_tree
from simulator.loops import MIB, STOCK_FSTAB

ORIN = ["APP", "A_kernel", "A_kernel-dtb", "A_reserved_on_user", "B_kernel", "B_kernel-dtb", "B_reserved_on_user"]
ORIN += ["recovery", "recovery-dtb", "esp", "recovery_alt", "recovery-dtb_alt", "esp_alt", "UDA", "reserved"]
NANO = ["APP", "TBC", "RP1", "EBT", "WB0", "BPF", "BPF-DTB", "FX", "TOS", "DTB", "LNX", "EKS", "BMP", "RP4"]


def ext4(device, *options):
    run("mkfs.ext4", "-q", "-F", "-E", "lazy_itable_init=0", *options, device)
    return run("blkid", "-p", "-o", "value", "-s", "UUID", device).stdout.strip()


def volume(board, disk, **options):
    result = board.module("nvme_volume", device=getattr(disk, "path", disk), **options)
    assert not result.get("failed"), result["msg"]
    return result


def assert_is_set_up(board, device, mount="/mnt/nvme", fstab=STOCK_FSTAB):
    uuid = run("blkid", "-p", "-o", "value", "-s", "UUID", device).stdout.strip()
    options = "defaults,noatime,x-systemd.device-timeout=30s,nofail,x-edgeml.jetson=1"
    assert board.fstab.read_text() == f"{fstab}UUID={uuid} {mount} ext4 {options} 0 0\n"
    assert board.root(f"findmnt -no SOURCE {mount}").stdout == f"{device}\n"


def boot_with(board, command_line):
    board.root(f"echo '{command_line}' > /run/cmdline && mount --bind /run/cmdline /proc/cmdline")


def mount_still(board, device, place):
    """Read-only, so that nothing but the module could change the hash."""
    board.root(f"mkdir -p {place} && mount -o ro {device} {place}")


def l4t(disk, names):
    ext4(disk.partition(*(f"size={20 if name in ('APP', 'UDA') else 1}MiB,name={name}" for name in names)).part(1))


REFUSALS = {}


def refusal(words):
    """Registers a function that prepares a disk and returns the module's options."""
    return lambda prepare: REFUSALS.setdefault(prepare.__name__, (prepare, words))


@refusal("L4T's boot partitions (APP, A_kernel")
def orin_with_root_on_nvme(board, disk):
    l4t(disk, ORIN)
    return {"erase": "S1"}


@refusal("p14 is part of the system")
def blank_uda_partition(board, disk):
    l4t(disk, ORIN)
    return {"device": disk.part(14)}


@refusal("L4T's boot partitions (APP, TBC")
def sd_card_that_root_on_nvme_left_unmounted(board, disk):
    l4t(disk, NANO)
    return {"device": disk.part(1)}


@refusal("L4T's boot partitions")
def l4t_table_with_its_backup_copy_alone(board, disk):
    l4t(disk, NANO)
    disk.write(0, bytes(MIB))
    return {"erase": "S1"}


@refusal("with root=PARTUUID=")
def root_on_partition_16_beside_luks(board, disk):
    disk.partition(*["size=1MiB"] * 14, "size=20MiB", "size=20MiB")
    luks(disk.part(15))
    ext4(disk.part(16))
    boot_with(board, f"root=/dev/mmcblk0p1 rw root=PARTUUID={disk.table()[15]['uuid']}")
    return {"erase": "S1"}


@refusal("p1 with root=/dev/loop")
def boot_medium_with_an_old_table(board, disk):
    ext4(disk.partition("size=20MiB", ",", label="dos").part(1))
    boot_with(board, f"root={disk.part(1)}")
    return {"device": disk.part(2)}


@refusal("p1 holds /boot/efi")
def blank_partition_beside_the_efi_one(board, disk):
    ext4(disk.partition("size=20MiB", ",").part(1))
    mount_still(board, disk.part(1), "/boot/efi")
    return {"device": disk.part(2)}


def luks(device):
    run("cryptsetup", "luksFormat", "-q", "--type=luks1", "--pbkdf-force-iterations=1000", device, input="key")


@refusal("a LUKS encrypted volume")
def encrypted(board, disk):
    luks(disk.path)


@refusal("p1 with an NTFS filesystem")
def ntfs(board, disk):
    run("mkntfs", "--quick", disk.partition(",", label="dos").part(1))


@refusal("a swap area")
def swap(board, disk):
    run("mkswap", disk.path)


@refusal("several partitions")
def two_partitions(board, disk):
    ext4(disk.partition("size=20MiB", ",").part(1))


@refusal("a partition table (gpt) with no partition")
def empty_table(board, disk):
    disk.partition()


@refusal("unknown data. Name another drive or one partition in jetson_nvme_device. To lose what is on it, set")
def one_byte_in_the_middle(board, disk):
    disk.write(37 * MIB + 12345, b"x")


@refusal("unknown data")
def filesystem_without_its_superblock(board, disk):
    ext4(disk.path)
    disk.write(0, bytes(MIB))


@refusal("is read-only")
def read_only(board, disk):
    run("blockdev", "--setro", disk.path)


@refusal("already has files (photos), which the mount would hide")
def mount_point_with_files(board, disk):
    board.root("mkdir -p /mnt/nvme/photos")


@refusal("tmpfs is mounted at /mnt/nvme")
def mount_point_in_use(board, disk):
    board.root("mkdir /mnt/nvme && mount -t tmpfs tmpfs /mnt/nvme")


@refusal("/etc/fstab has another volume at /mnt/nvme: UUID=gone")
def mount_point_of_a_missing_drive(board, disk):
    board.fstab.write_text("UUID=gone /mnt/nvme/ ext4 nofail 0 0\n")


@refusal("/boot/data belongs to the system")
def mount_point_of_the_system(board, disk):
    return {"mount": "/boot/data"}


@refusal("/dev/null is not a block device")
def not_a_disk(board, disk):
    return {"device": "/dev/null"}


@refusal("with noauto")
def not_mounted_at_boot(board, disk):
    board.fstab.write_text(f"UUID={ext4(disk.path)} /mnt/ssd ext4 noauto 0 0\n")


@refusal("have the same UUID")
def clone(board, disk):
    ext4(board.add_disk().path, "-U", ext4(disk.path))
    mount_still(board, disk.path, "/media/jetson/clone")


@refusal("conflicts with the disk's own signature, swap")
def whole_disk_in_other_use_with_its_old_table(board, disk):
    ext4(disk.partition(",", label="dos").part(1))
    disk.write(1024, struct.pack("<II", 1, 1000))
    disk.write(4086, b"SWAPSPACE2")


@refusal("p2 && sfdisk")
def damaged_volume_beside_the_users_partition(board, disk):
    ext4(disk.partition("size=20MiB", "name=edgeml-jetson").part(1))


@refusal("jetson_nvme_erase is 's1', but /dev/loop")
def erase_with_another_serial(board, disk):
    ext4(disk.path)
    return {"erase": "s1"}


@refusal("p1 is mounted at /media/jetson/old")
def erase_beside_a_mounted_partition(board, disk):
    ext4(disk.partition("size=20MiB", ",").part(1))
    mount_still(board, disk.part(1), "/media/jetson/old")
    return {"device": disk.part(2), "erase": "S1"}


@refusal("is active swap")
def erase_of_active_swap(board, disk):
    run("mkswap", disk.path)
    board.root(f"swapon {disk.path}")
    return {"erase": "S1"}


@refusal("/etc/fstab names")
def erase_of_a_drive_in_the_users_fstab(board, disk):
    board.fstab.write_text(f'UUID="{ext4(disk.partition(",").part(1)).upper()}" /mnt/nvme ext4 defaults 0 2\n')
    return {"erase": "S1"}


@refusal("/etc/crypttab names")
def erase_of_a_drive_in_crypttab(board, disk):
    luks(disk.path)
    board.root(f"ln -sf {disk.path} /run/vault && echo 'vault /run/vault none luks' > /etc/crypttab")
    return {"erase": "S1"}


def ours_with_a_zeroed_mebibyte(board, disk, offset):
    volume(board, disk)
    board.root("umount /mnt/nvme")
    board.fstab.write_text(STOCK_FSTAB)
    disk.write(offset, bytes(MIB))
    return {"erase": "S1"}


@refusal("is a damaged volume of this collection: no filesystem can be read")
def our_partition_with_its_first_mebibyte_zeroed(board, disk):
    return ours_with_a_zeroed_mebibyte(board, disk, MIB)


@refusal("is a damaged volume of this collection: its partition table is damaged")
def our_disk_with_its_first_mebibyte_zeroed(board, disk):
    return ours_with_a_zeroed_mebibyte(board, disk, 0)


@pytest.mark.parametrize("name", REFUSALS)
def test_a_refused_disk_keeps_every_byte(nano, name):
    prepare, words = REFUSALS[name]
    disk = nano.add_disk(serial="S1")
    options = {"device": disk.path, **(prepare(nano, disk) or {})}
    before = (disk.hash(), nano.fstab.read_bytes())
    result = nano.module("nvme_volume", **options)
    assert (result.get("failed"), result.get("changed")) == (True, None)
    assert words in result["msg"]
    assert (disk.hash(), nano.fstab.read_bytes()) == before


@pytest.mark.parametrize("erase", ["", " ", "None"])
def test_a_disk_with_no_serial_number_cannot_be_erased(nano, erase):
    disk = nano.add_disk()
    disk.write(0, b"data")
    before = disk.hash()
    assert nano.module("nvme_volume", device=disk.path, erase=erase)["failed"]
    assert disk.hash() == before


def test_no_device_means_no_disk(nano):
    assert nano.module("nvme_volume")["skipped"]


@pytest.mark.parametrize("sector", [512, 4096])
def test_a_blank_disk_predicted_applied_repeated_and_predicted_again(nano, sector):
    disk = nano.add_disk(sector=sector)
    blank = disk.hash()
    predicted = volume(nano, disk, check_mode=True)
    assert (disk.hash(), nano.fstab.read_text(), nano.root("ls /mnt").stdout) == (blank, STOCK_FSTAB, "")
    assert [diff["after"].count("/mnt/nvme") for diff in predicted["diff"] if "after" in diff] == [1]

    assert volume(nano, disk)["changes"] == predicted["changes"]
    assert_is_set_up(nano, disk.part(1))
    assert "No errors detected" in run("sfdisk", "--verify", disk.path).stdout
    assert [(part["start"] * sector, part["name"]) for part in disk.table()] == [(MIB, "edgeml-jetson")]
    assert [volume(nano, disk, check_mode=mode).get("changed") for mode in (False, True)] == [None, None]


@pytest.mark.parametrize(("kind", "mebibytes"), [("ext4", 64), ("xfs", 320), ("btrfs", 4096)])
def test_adoption_keeps_a_planted_file(nano, kind, mebibytes):
    disk = nano.add_disk(mebibytes)
    run(f"mkfs.{kind}", "-q", disk.path)
    nano.root(f"mount {disk.path} /media && echo planted > /media/file && umount /media")
    predicted, result = volume(nano, disk, check_mode=True), volume(nano, disk)
    assert (result["action"], result["filesystem"]) == ("adopt", kind)
    assert nano.root("cat /mnt/nvme/file").stdout == "planted\n"
    assert predicted["free_bytes"] == pytest.approx(result["free_bytes"], rel=0.2)
    assert not volume(nano, disk).get("changed")


def test_the_users_own_line_is_adopted_where_it_is(nano, tmp_path):
    disk = nano.add_disk().partition("size=20MiB", ",")
    ext4(disk.part(2), "-L", "my data", "-d", write_tree(tmp_path, {"file": "planted"}))
    fstab = STOCK_FSTAB.encode() + b"# caf\xe9\nLABEL=my\\040data  /mnt/ssd/  ext4  defaults  0 2"
    nano.fstab.write_bytes(fstab)
    result = volume(nano, disk)
    assert (result["mount"], nano.root("cat /mnt/ssd/file").stdout) == ("/mnt/ssd", "planted")
    assert "lacks nofail" in result["warnings"][0]
    assert nano.fstab.read_bytes() == fstab


def test_awkward_text_stays_text_under_the_c_locale(nano):
    disk, mount = nano.add_disk(), "/mnt/données $(id) #1"
    nano.fstab.write_bytes(b"# caf\xe9")
    nano.root(f"ln -sf {disk.path} /run/drive")
    assert volume(nano, "/run/drive", mount=f"{mount}/")["mount"] == mount
    assert nano.fstab.read_bytes().startswith(b"# caf\xe9\nUUID=")
    assert (nano.files / mount[1:] / "lost+found").is_dir()
    assert not volume(nano, disk, mount=mount).get("changed")


def test_erasing_wins_over_adopting_but_only_once(nano, tmp_path):
    disk = nano.add_disk(serial="S1").partition(",", label="dos")
    ext4(disk.part(1), "-d", write_tree(tmp_path, {"old": ""}))
    assert volume(nano, disk, erase="S1")["action"] == "erase"
    assert nano.root("touch /mnt/nvme/new; ls /mnt/nvme; umount /mnt/nvme").stdout == "lost+found\nnew\n"
    nano.fstab.write_text(STOCK_FSTAB)
    assert volume(nano, disk, erase="S1")["action"] == "adopt"
    assert nano.root("ls /mnt/nvme").stdout == "lost+found\nnew\n"


@pytest.mark.parametrize("label", ["gpt", "dos"])
def test_with_a_partition_named_only_that_one_is_erased(nano, label):
    disk = nano.add_disk(serial="S1").partition("size=20MiB", ",", label=label)
    luks(disk.part(1))
    run("mkntfs", "--quick", disk.part(2))
    first, extents = disk.file.read_bytes()[MIB : 21 * MIB], [(p["start"], p["size"]) for p in disk.table()]
    volume(nano, disk.part(2), erase="S1")
    assert_is_set_up(nano, disk.part(2))
    assert disk.file.read_bytes()[MIB : 21 * MIB] == first
    assert [(part["start"], part["size"]) for part in disk.table()] == extents
    assert not volume(nano, disk, erase="S1").get("changed")


def test_a_mount_that_fails_gets_no_line(nano):
    disk = nano.add_disk()
    ext4(disk.path)
    run("debugfs", "-w", "-R", "clri <2>", disk.path)
    assert "could not be mounted, so fstab is not changed" in nano.module("nvme_volume", device=disk.path)["msg"]
    assert (nano.fstab.read_text(), nano.root("ls /mnt").stdout) == (STOCK_FSTAB, "")


@pytest.mark.parametrize("case", ["blank", "erase", "partition"])
@pytest.mark.slow
def test_one_rerun_finishes_a_run_that_was_killed_anywhere(nano, case):
    for cut in itertools.count(1):
        disk = nano.add_disk(32, serial="S1")
        options = {"device": disk.path}
        if case == "erase":
            ext4(disk.partition("size=20MiB", ",").part(1))
            options["erase"] = "S1"
        if case == "partition":
            options["device"] = disk.partition(",").part(1)
        if nano.module("nvme_volume", cut_at=cut, **options):
            break
        if nano.fstab.read_text() != STOCK_FSTAB:
            assert disk.table()[0]["name"] == "edgeml-jetson"
            assert_is_set_up(nano, disk.part(1))
        volume(nano, options.pop("device"), **options)
        assert_is_set_up(nano, disk.part(1))
        assert [part["name"] for part in disk.table()] == ["edgeml-jetson"]
        assert run("sfdisk", "--verify", disk.path).stderr == ""
        nano.reset()
    assert cut > 10

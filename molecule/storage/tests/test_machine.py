"""One story in order, since each boot takes a minute."""

import json

import pytest
import testinfra

from simulator import PROJECT, run
from simulator.board import KEY, SSH_OPTIONS
from simulator.fleets.machine import Machine
from simulator.plays import VENV, play, reach, tasks

SWAP = "/mnt/nvme/jetson/swapfile"
machine = Machine()


@pytest.fixture
def host():
    options = {"ssh_identity_file": str(KEY), "ssh_extra_args": " ".join(SSH_OPTIONS), "controlpersist": 0}
    return testinfra.get_host(f"ssh://jetson@{machine.address}:{machine.port}", timeout=120, **options)


def site(*arguments):
    command = ("ansible-playbook", "site.yml", "-i", "molecule/storage/inventory", *arguments)
    done = run(*command, cwd=PROJECT, input="", check=False)
    return done.returncode, " ".join(done.stdout.split())


def modules(*calls):
    """The result of each (module, options), whether it fails or not."""
    steps = [
        {"name": str(number), f"edgeml.jetson.{name}": options, "ignore_errors": True}
        for number, (name, options) in enumerate(calls)
    ]
    hosts = {"orin": reach(machine, ansible_port=machine.port, ansible_timeout=120)}
    ended = play(tasks(*steps, become=True), hosts).succeeded().results("runner_on_ok", "runner_on_failed")
    return [data["res"] for data in sorted(ended, key=lambda data: int(data["task"]))]


def swap_areas(host):
    return host.check_output("/sbin/swapon --noheadings --show=NAME").split()


def assert_everything_is_on_the_drive(host):
    drive = host.check_output("realpath %s", machine.link("DATA1"))
    mount = host.mount_point("/mnt/nvme")
    assert (mount.device, mount.filesystem) == (f"{drive}p1", "ext4")
    assert swap_areas(host) == [SWAP]
    assert host.file(VENV).linked_to == "/mnt/nvme/jetson/envs/pytorch"
    assert host.check_output("python -c 'import mine, torch; print(torch.__version__)'") == "mine\n2.3.0"


def test_swap_and_the_environment_have_moved_to_the_drive(host):
    assert_everything_is_on_the_drive(host)
    assert (host.file(SWAP).mode, host.file(SWAP).user) == (0o600, "root")
    assert host.check_output("find /var/lib/jetson ! -type d") == ""
    assert machine.root("findmnt --verify").returncode == 0


def test_the_table_is_one_that_other_tools_accept():
    assert "No errors detected" in run("sfdisk", "--verify", machine.disk("DATA1")).stdout
    table = json.loads(run("sfdisk", "--json", machine.disk("DATA1")).stdout)["partitiontable"]
    assert [(part["start"], part["name"]) for part in table["partitions"]] == [(2048, "edgeml-jetson")]


def test_both_are_back_after_a_reboot_and_zram_is_not(host):
    machine.root("systemctl enable nvzramconfig")  # As an upgrade of its package does.
    machine.boot("DATA1")
    assert_everything_is_on_the_drive(host)
    assert host.check_output("systemctl is-system-running") == "running"


def test_without_the_drive_the_board_boots_and_is_refused(host):
    machine.boot()
    assert not host.mount_point("/mnt/nvme").exists
    assert host.service("ssh").is_running
    waited_for = host.check_output("systemctl show --property=After --value local-fs.target swap.target sysinit.target")
    assert [unit for unit in waited_for.split() if unit.startswith("mnt-nvme")] == []

    before = machine.root("find /mnt /var/lib/jetson /opt/jetson /etc/fstab -printf '%p %T@\n'").stdout
    for arguments in ((), ("-e", "jetson_nvme_device=")):
        status, said = site(*arguments)
        assert status != 0
        assert "/mnt/nvme, which is in fstab but not mounted" in said
        assert "edgeml.jetson.swap" not in said
    assert machine.root("find /mnt /var/lib/jetson /opt/jetson /etc/fstab -printf '%p %T@\n'").stdout == before


def hashes(*devices):
    return machine.root(f"for device in {' '.join(devices)}; do head -c 64M $device | md5sum; done").stdout


def test_the_system_disk_and_whatever_is_stacked_on_it_are_refused():
    for serial in ("USED1", "USED2"):
        machine.disk(serial, gibibytes=1)
    machine.boot("DATA1", "USED1", "USED2")
    system, raid, volumes = map(machine.link, ("system", "USED1", "USED2"))
    machine.root(
        f"mdadm --create /dev/md7 --run --level=1 --raid-devices=2 {raid} missing; mkfs.ext4 -q /dev/md7;"
        f"mount /dev/md7 /boot; vgcreate -q store {volumes}; lvcreate -q -L 64M -n first store; modprobe zram;"
        "mount -o remount,ro /boot; udevadm settle"
    )
    watched = (f"{system}-part2", f"{system}-part4", raid, volumes)
    before = hashes(*watched)
    cases = {
        "holds /": {"device": system, "erase": "system"},
        "p4 is part of the system": {"device": "/dev/disk/by-partlabel/UDA"},
        "/dev/md7 holds /boot": {"device": raid, "erase": "USED1"},
        "memory or boot flash": {"device": "/dev/zram0"},
        "an LVM physical volume": {"device": volumes},
        "is held by /dev/dm-0": {"device": volumes, "erase": "USED2"},
        "several NVMe drives": {"device": "auto"},
    }
    results = modules(*(("nvme_volume", {**options, "mount": "/mnt/other"}) for options in cases.values()))
    for words, result in zip(cases, results, strict=True):
        assert words in result["msg"]
        assert not result["changed"]
    assert ("DATA1" in results[-1]["msg"], "USED1" in results[-1]["msg"]) == (True, False)
    assert hashes(*watched) == before


def test_a_logical_volume_is_formatted_whole_and_a_released_raid_member_is_erased_once(host):
    machine.root("umount /boot; mdadm --stop /dev/md7; rm /etc/systemd/system/nvzramconfig.service")
    machine.root("echo 16M > /sys/block/zram0/disksize; mkswap /dev/zram0; swapon /dev/zram0")
    erase = {"device": machine.link("USED1"), "erase": "USED1", "mount": "/mnt/used"}
    logical, first, again, zram = modules(
        ("nvme_volume", {"device": "/dev/store/first", "mount": "/mnt/logical"}),
        ("nvme_volume", erase),
        ("nvme_volume", erase),
        ("swap_file", {"zram": "disable"}),
    )
    assert (logical.get("device"), logical.get("mounted")) == ("/dev/dm-0", True), logical
    assert (first.get("action"), first.get("serial"), again["changed"]) == ("erase", "USED1", False), first
    assert host.mount_point("/mnt/used").exists
    assert (zram["changes"], swap_areas(host)) == (["switch off the swap in /dev/zram0"], [SWAP])

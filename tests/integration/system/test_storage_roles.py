"""site.yml and the roles nvme and swap, with a loop device for a drive."""

import pytest

from simulator import run
from simulator.loops import DiskBoard
from simulator.plays import VENV, play, reach
from simulator.stand_ins.wheels import pair_entry

ON_DRIVE = "/mnt/nvme/jetson/envs/pytorch"


@pytest.fixture
def board():
    with DiskBoard() as started:
        yield started.start("orin", "--tmpfs", "/var/lib/jetson:size=100m,exec,mode=755")


@pytest.fixture
def site(board, tmp_path):
    wheels = [pair_entry(tmp_path, "3.10")]

    def converge(*arguments, playbook="site.yml", **variables):
        board.update_nodes()
        return play(playbook, {"board": reach(board, jetson_pytorch_wheels=wheels, **variables)}, *arguments)

    return converge


@pytest.mark.slow
def test_a_fresh_board_with_a_full_card_and_a_drive_that_later_goes(board, site):
    disk = board.add_disk(1536)
    drive = {"jetson_nvme_device": disk.path, "jetson_swap_size": "64M"}
    before = board.snapshot()
    assert "Only root can read the drive" in site(playbook="plan.yml", **drive).succeeded().text
    checked = site("--check", "--diff", **drive).succeeded().text
    assert f"{disk.path} is blank, and is formatted and mounted at /mnt/nvme" in checked
    assert "make /mnt/nvme/jetson/swapfile with 64 MiB" in checked
    too_large = site(**{**drive, "jetson_swap_size": "1G"})
    assert "does not fit on /mnt/nvme" in too_large.failures["board"]
    assert "is not mounted yet" in site("--skip-tags", "nvme", **drive).failures["board"]
    assert (board.snapshot() ^ before, run("cmp", "-n", 1 << 24, disk.file, "/dev/zero").returncode) == (set(), 0)

    site(**drive).succeeded()
    assert board.active_swap() == {"/mnt/nvme/jetson/swapfile": 64}
    assert board.ssh(f"python -c 'import torch' && realpath {VENV}").stdout == f"{ON_DRIVE}\n"
    assert site(jetson_swap_size="64M").succeeded().changes == []

    board.root("swapoff /mnt/nvme/jetson/swapfile && umount /mnt/nvme")
    before = board.snapshot()
    assert "/mnt/nvme, which is in fstab but not mounted" in site().failures["board"]
    assert board.snapshot() == before
    assert site(**drive).succeeded().changes == [
        "Format or adopt the drive, and mount it",
        "Set up the swap file and zram",
    ]

    board.reset()
    site(jetson_nvme_device=board.add_disk(1024).path, jetson_swap_size=0).succeeded()
    assert board.ssh(f"python -c 'import torch' && realpath {VENV}").stdout == f"{ON_DRIVE}\n"


def test_a_disk_with_data_is_refused_before_any_change(board, site):
    disk = board.add_disk()
    run("mkntfs", "--quick", "--force", disk.path)
    before = (board.snapshot(), disk.hash())
    outcome = site(jetson_nvme_device=disk.path)
    assert "an NTFS filesystem" in outcome.failures["board"]
    assert "edgeml.jetson.nvme" not in outcome.output
    assert (board.snapshot(), disk.hash()) == before


@pytest.mark.slow
def test_auto_swap_makes_way_for_the_install_and_the_second_run_changes_nothing(board, site):
    if [row for row in board.root("tail -n +2 /proc/swaps").stdout.splitlines() if "zram" not in row]:
        pytest.skip("This machine has disk swap of its own, which auto would count.")
    drive = {"jetson_nvme_device": board.add_disk(2560).path}
    first = site(**drive).succeeded()
    assert "/mnt/nvme has too little space" in first.text
    assert first.changes[-2:] == [
        "Give the swap file the room that the install no longer needs",
        "Install jetson-doctor",
    ]
    assert site(**drive).succeeded().changes == []


def test_each_role_works_alone_in_a_play_without_become(board, site):
    variables = {"jetson_nvme_device": board.add_disk().path, "jetson_nvme_mount": "/mnt/ssd/"}
    for role in ("nvme", "swap"):
        alone = [{"hosts": "all", "gather_facts": False, "roles": [f"edgeml.jetson.{role}"]}]
        site(playbook=alone, jetson_swap_size="16 MiB", **variables).succeeded()
    assert board.active_swap() == {"/mnt/ssd/jetson/swapfile": 16}


def test_an_environment_moves_to_a_drive_that_is_added_later(board, site):
    board.root("umount /var/lib/jetson")
    site().succeeded()
    board.ssh(f"echo 'print(42)' > {VENV}/lib/python3.10/site-packages/mine.py")
    assert "/dev/shm/data would not outlast a reboot" in site(playbook="plan.yml", jetson_data_dir="/dev/shm/data").text
    moved = site(jetson_nvme_device=board.add_disk(1024).path, jetson_swap_size=0).succeeded()
    assert f"The environment's files move to {ON_DRIVE}" in moved.text
    assert board.ssh(f"python -c 'import torch, mine'; realpath {VENV}").stdout == f"42\n{ON_DRIVE}\n"
    assert board.root("find /var/lib/jetson ! -type d").stdout == ""

"""site.yml for a jetson_user who has no sudo and owns the drive."""

import pytest

from simulator import run
from simulator.loops import DiskBoard
from simulator.plays import VENV, play, reach
from simulator.stand_ins.wheels import pair_entry

DATA = "/mnt/nvme/jetson"


@pytest.fixture
def board():
    with DiskBoard() as started:
        started.start("orin")
        disk = started.add_disk(1024)
        run("mkfs.ext4", "-q", disk.path)
        started.root(f"mkdir /mnt/nvme && mount {disk.path} /mnt/nvme && chown robot: /mnt/nvme")
        yield started


@pytest.fixture
def site(board, tmp_path):
    wheels = [pair_entry(tmp_path, "3.10")]

    def converge(playbook="site.yml", **variables):
        return play(playbook, {"board": reach(board, jetson_pytorch_wheels=wheels, **variables)})

    return converge


def test_a_planted_link_is_refused_before_any_change_and_the_run_works_once_it_is_deleted(board, site):
    board.write({"/srv/roots/file": "root's", "/srv/roots/pytorch/scratch/file": "root's"})
    variables = {"jetson_user": "robot", "jetson_data_dir": DATA, "jetson_swap_size": "16M"}
    for name in ("envs/pytorch", "staging"):
        board.ssh(f"mkdir -p {DATA}/envs && ln -s /srv/roots {DATA}/{name}", user="robot")
        before = board.snapshot()
        refused = site(**variables)
        assert board.snapshot() ^ before == set()
        assert f"{DATA}/{name} is a link to /srv/roots" in refused.failures["board"]
        board.root(f"rm {DATA}/{name}")

    board.ssh(f"mv {DATA} /mnt/nvme/mine && ln -s mine {DATA}", user="robot")
    site(**variables).succeeded()
    shown = board.ssh(f"python -c 'import torch' && realpath {VENV}", user="robot").stdout
    assert (shown, board.active_swap()) == ("/mnt/nvme/mine/envs/pytorch\n", {"/mnt/nvme/mine/swapfile": 16})


def test_the_swap_file_stays_when_its_data_folder_is_left_out_and_follows_one_that_is_named(board, site):
    role = [{"hosts": "all", "gather_facts": False, "roles": ["edgeml.jetson.swap"]}]
    site(role, jetson_swap_size="16M", jetson_data_dir="/mnt/nvme/first").succeeded()
    assert site(role, jetson_swap_size="16M").succeeded().changes == []
    assert board.active_swap() == {"/mnt/nvme/first/swapfile": 16}
    site(role, jetson_swap_size="16M", jetson_data_dir="/mnt/nvme/second").succeeded()
    assert board.active_swap() == {"/mnt/nvme/second/swapfile": 16}

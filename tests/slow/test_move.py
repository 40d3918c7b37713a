import itertools

import pytest

from simulator.loops import DiskBoard
from simulator.plays import VENV, play, reach
from simulator.stand_ins.wheels import pair_entry

ON_DRIVE = "/mnt/nvme/jetson/envs/pytorch"
ON_CARD = "/var/lib/jetson/envs/pytorch"


@pytest.fixture
def board():
    with DiskBoard() as started:
        yield started.start("orin")


def test_a_move_that_is_killed_anywhere_leaves_a_working_environment_and_one_rerun_finishes_it(board, tmp_path):
    wheels = [pair_entry(tmp_path, "3.10")]

    def site(*arguments, **variables):
        board.update_nodes()
        return play("site.yml", {"board": reach(board, jetson_pytorch_wheels=wheels, **variables)}, *arguments)

    site().succeeded()
    board.ssh(f"printf '#!{ON_CARD}/bin/python\\nimport torch' > {VENV}/bin/tool && chmod +x {VENV}/bin/tool")
    board.root(f"cp -a {ON_CARD} /srv/original")
    drive = {"jetson_nvme_device": board.add_disk(1024).path, "jetson_swap_size": 0}
    mounted = site("--tags", "nvme,swap", **drive).succeeded()
    plan = [data["res"]["plan"] for data in mounted.results("runner_on_ok") if "plan" in data["res"]][-1]
    prepare = {"function": "_install.converge.prepare", "arguments": {"plan": plan}}
    board.root(f"mkdir -p {ON_DRIVE} && echo 'of another board' > {ON_DRIVE}/file")

    for cut in itertools.count(1):
        board.module("_call", cut_at=cut, **prepare)
        finished = board.ssh("tool && ls -A /opt/jetson /var/lib/jetson").stdout.split()[1::2] == ["pytorch", "staging"]
        assert not board.module("_call", **prepare).get("failed")
        listing = board.ssh(
            f"tool && realpath {VENV} && ls -A /opt/jetson /var/lib/jetson /mnt/nvme/jetson/envs"
        ).stdout
        assert listing.split() == [
            *(f"{ON_DRIVE}-2", "/mnt/nvme/jetson/envs:", "pytorch", "pytorch-2"),
            *("/opt/jetson:", "pytorch", "/var/lib/jetson:", "staging"),
        ], cut
        if finished:
            break
        board.root(f"rm -r {ON_DRIVE}-2; mkdir -p {ON_CARD}; cp -aT /srv/original {ON_CARD}; ln -sfn {ON_CARD} {VENV}")
    assert cut > 8
    assert site(**drive).succeeded().changes == []
    assert board.root(f"cat {ON_DRIVE}/file").stdout == "of another board\n"

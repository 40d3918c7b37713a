"""The main job with an older and a newer apt, systemd and util-linux than the other boards have."""

import pytest

from simulator.loops import DiskBoard
from simulator.origin import serve
from simulator.plays import VENV, play, reach
from simulator.stand_ins.wheels import rehosted_entry

UNIT = f"[Service]\nUser=jetson\nExecStart={VENV}/bin/python -c 'import time; time.sleep(3600)'\n"


@pytest.mark.parametrize(
    ("model", "debian", "torch"), [("xavier-debian11", "11", "2.1.0a0"), ("orin-debian13", "13", "2.5.0a0")]
)
def test_a_fresh_board_with_a_drive_gets_its_default_and_a_rerun_changes_nothing(tmp_path, model, debian, torch):
    with DiskBoard() as board, serve(tmp_path, board.start(model).gateway()) as origin:
        assert board.root(". /etc/os-release; echo $VERSION_ID").stdout == f"{debian}\n"
        variables = {
            "jetson_cache_dir": str(tmp_path / "store"),
            "jetson_pytorch_wheels": [rehosted_entry(torch, tmp_path, origin.url)],
            "jetson_nvme_device": board.add_disk(2048).path,
            "jetson_swap_size": "64M",
            "jetson_l4t_hold": True,
        }
        hosts = {"board": reach(board, **variables)}
        before = board.snapshot()
        assert play("site.yml", hosts, "--check").succeeded().changes
        assert board.snapshot() == before

        play("site.yml", hosts).succeeded()

        shown = board.ssh(f"python -c 'import pandas, torch, torchvision; print(torch.__version__)'; realpath {VENV}")
        assert shown.stdout.startswith(torch)
        assert shown.stdout.endswith("/mnt/nvme/jetson/envs/pytorch\n")
        assert board.active_swap() == {"/mnt/nvme/jetson/swapfile": 64}
        assert board.root("apt-mark showhold").stdout == "nvidia-l4t-core\n"
        assert play("site.yml", hosts).succeeded().changes == []

        board.write({"/etc/systemd/system/robot.service": UNIT})
        board.root("systemctl daemon-reload && systemctl start robot")
        play("verify.yml", {"board": reach(board, **variables, jetson_verify_service="robot")}).succeeded()

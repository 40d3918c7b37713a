"""An upgrade that fails, is cut off or is regretted never costs the board its working torch."""

import json

import pytest

from simulator.cuts import arm, has_reached, install_hook
from simulator.plays import VENV, broken_requirements, play, reach
from simulator.stand_ins.wheels import make_wheel, pair_entry

SITE = f"{VENV}/lib/python3.10/site-packages"
FAULTY = {"torch/__init__.py": "import ctypes\nctypes.CDLL('libcusparseLt.so.0')\n"}


@pytest.fixture
def entries(tmp_path):
    good = [pair_entry(tmp_path / "2.3", "3.10"), pair_entry(tmp_path / "2.4", "3.10", "2.4.0", requires=["six"])]
    return [*good, pair_entry(tmp_path / "2.5", "3.10", "2.5.0", files=FAULTY, requires=["idna"])]


def works_with(board):
    shown = board.ssh(f"{VENV}/bin/python -c 'import torch, torchvision, mine; print(torch.__version__)'").stdout
    assert broken_requirements(board) == []
    assert board.ssh(f"ls {SITE} | grep -c -e '^~' -e '^torch-'").stdout == "1\n"
    return shown.strip()


def install_own(board, tmp_path, name):
    wheel = make_wheel(tmp_path, f"{name}-1-py3-none-any.whl")
    board.write({f"/srv/{wheel.name}": wheel.read_bytes()})
    board.ssh(f"{VENV}/bin/pip install /srv/{wheel.name}")


def test_a_bad_upgrade_is_undone_and_a_good_one_can_be_on_request(start, tmp_path, entries):
    board = start("orin")
    hosts = {"board": reach(board, jetson_pytorch_wheels=entries)}
    play("site.yml", hosts).succeeded()
    install_own(board, tmp_path, "mine")

    play("site.yml", hosts, "-e jetson_pytorch_version=2.4.0").succeeded()
    install_own(board, tmp_path, "later")
    in_turn = {**hosts, "next": hosts["board"]}
    failed = play("site.yml", in_turn, "-e jetson_pytorch_version=2.5.0 -e jetson_serial=1")
    failure = failed.failures["board"]

    assert "next - - - - - left out" in failed.text
    assert "import_torch: torch does not import (error): OSError: libcusparseLt.so.0" in failure
    assert "The upgrade was undone: the environment has torch 2.4.0 and torchvision 0.18.0 again." in failure
    assert works_with(board) == "2.4.0"
    assert board.ssh(
        f"ls {VENV}/jetson/restore /var/lib/jetson/staging; ls {SITE} | grep idna", check=False
    ).stdout.split() == [f"{VENV}/jetson/restore:", "previous", "/var/lib/jetson/staging:"]

    (tmp_path / "jetson.lock").write_text("<<<<<<< HEAD")
    nothing_to_hand = {
        "jetson_cache_dir": str(tmp_path / "empty"),
        "jetson_lock_file": str(tmp_path / "jetson.lock"),
        "jetson_pytorch_wheels": [{"torch": {"url": "http://gone.invalid/torch-2.3.0-cp310-cp310-linux_x86_64.whl"}}],
    }
    assert "the last one failed, or was undone" in play("rollback.yml", hosts).succeeded().text
    assert works_with(board) == "2.4.0"
    went_back = play("rollback.yml", {"board": reach(board, **nothing_to_hand, jetson_rollback_earlier=True)})
    went_back.succeeded()
    assert "has torch 2.3.0 and torchvision 0.18.0 again" in went_back.text
    assert works_with(board) == "2.3.0"
    board.ssh(f"{VENV}/bin/python -c 'import later'")
    assert "torch==2.3.0" in board.ssh(f"cat {VENV}/jetson/constraints.txt").stdout
    assert (
        json.loads(board.ssh("cat /etc/ansible/facts.d/jetson.fact").stdout)["environments"][VENV]["torch"] == "2.3.0"
    )
    assert play("site.yml", hosts).succeeded().changes == []


@pytest.mark.slow
def test_a_power_cut_at_each_stage_and_a_full_disk_leave_a_working_torch(start, tmp_path, entries):
    board = start("orin", "--tmpfs", "/srv/small:size=900m,exec,mode=755")
    install_hook(board)

    def site(version, **options):
        variables = {"jetson_pytorch_wheels": entries, "jetson_pytorch_version": version, **options.pop("more", {})}
        return play("site.yml", {"board": reach(board, **variables)}, **options)

    def cut(version, moment):
        arm(board, moment, "sleep 600")
        site(version, cancel_callback=lambda: has_reached(board))
        assert has_reached(board), moment
        board.cut_power()

    site("2.3.0").succeeded()
    install_own(board, tmp_path, "mine")
    stages = (
        "os.mkdir scratch",  # Before anything is touched.
        "os.link torch/version.py",  # While the restore point is made.
        "open site-packages/torch/version.py",  # Inside pip.
        "os.rename .jetson-constraints",  # With the pair in and its dependencies not.
        "os.remove previous/point.json",  # Checked, and not yet accepted.
    )
    for moment, version in zip(stages, ("2.4.0", "2.3.0") * 3, strict=False):
        cut(version, moment)
        site(version).succeeded()
        assert works_with(board) == version, moment

    # The rerun is refused, and still leaves the old torch working.
    cut("2.3.0", "open site-packages/torch/version.py")
    assert "No torch 9 wheel fits" in site("v9").failures["board"]
    assert works_with(board) == "2.4.0"
    cut("2.5.0", "os.link pending/files")  # While going back.
    site("2.4.0").succeeded()
    assert works_with(board) == "2.4.0"
    assert board.ssh(f"ls {VENV}/jetson/restore; ls /var/lib/jetson/staging").stdout == "previous\n"

    small = {"jetson_data_dir": "/srv/small", "jetson_pytorch_venv": "/opt/jetson/small"}
    site("2.3.0", more=small).succeeded()
    board.root("install -m 666 /dev/null /srv/small/filling")
    arm(board, "open site-packages/torch/version.py", "cat /dev/zero > /srv/small/filling")
    assert "No space left on device" in site("2.4.0", more=small).failures["board"]
    assert board.ssh("/opt/jetson/small/bin/python -c 'import torch; print(torch.__version__)'").stdout == "2.3.0\n"

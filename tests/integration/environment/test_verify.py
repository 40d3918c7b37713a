"""verify.yml and its report, on boards that were set up by hand. Scenario broken has the real torch."""

import json

import pytest

from simulator.plays import VENV, play, reach, tasks
from simulator.stand_ins.wheels import pair_entry

TORCH = """
import os, types
if os.environ.get("NEEDED") != "two words":
    raise ImportError("libcudss.so.0: cannot open shared object file")
__version__, version = "2.1.0", types.SimpleNamespace(cuda="12.6")
cuda = types.SimpleNamespace(is_available=lambda: False)
"""


@pytest.fixture
def verify(tmp_path):
    def run(hosts, *arguments, playbook="verify.yml"):
        outcome = play(playbook, hosts, "-e", f"jetson_report_dir={tmp_path}/reports", *arguments)
        assert (tmp_path / "reports/report.json").exists(), outcome.output
        report = json.loads((tmp_path / "reports/report.json").read_text())
        return outcome, {board["name"]: board for board in report["boards"]}

    return run


def checks_of(board):
    return {check["name"]: check for check in board["checks"]}


@pytest.fixture
def hand_built(start):
    """The user robot has no sudo, and a torch that needs a variable from .bashrc."""
    board = start("orin")
    site = "/home/robot/work/.venv/lib/python3.10/site-packages"
    board.write({"/srv/torch.py": TORCH})
    board.ssh(
        f"python3 -m venv --without-pip work/.venv && install -D /srv/torch.py {site}/torch/__init__.py && "
        "printf 'export NEEDED=\"two words\"\\ntouch ~/motors-started\\n' >> .bashrc",
        "robot",
    )
    return board


def test_a_hand_built_board_is_checked_without_sudo_and_without_a_change(hand_built, verify):
    hand_built.write(
        {
            "/var/lib/nvpmodel/status": "pmode:0002",
            "/etc/nvpmodel.conf": "# < POWER_MODEL ID=2 NAME=NO >\n< POWER_MODEL ID=2 NAME=MAXN_SUPER >\n",
            "/usr/local/cuda-12.6/bin/nvcc": "#!/bin/sh\n",
        }
    )
    hand_built.root("install -m 660 -g video /dev/null /dev/nvmap")
    before = hand_built.snapshot()
    robot = reach(hand_built, ansible_user="robot")
    hosts = {
        "found": robot,
        "named": {**robot, "jetson_verify_python": "/usr/bin/python3"},
        "folder": {**robot, "jetson_verify_python": "~/work/.venv/", "jetson_verify_require_gpu": True},
        "through_sudo": reach(hand_built, jetson_user="robot"),
        "no_such_python": {**robot, "jetson_verify_python": "python2"},
    }
    outcome, boards = verify(hosts)

    assert set(outcome.failures) == {"named", "folder", "no_such_python"}, outcome.output
    assert hand_built.snapshot() == before
    for name in ("found", "through_sudo"):
        board = boards[name]
        assert (board["user"], board["python"]["executable"]) == ("robot", "/home/robot/work/.venv/bin/python")
        assert (board["status"], board["power_mode"], board["gpu"]) == ("warning", "MAXN_SUPER", "skipped")
        causes = {name: check["causes"][0]["id"] for name, check in checks_of(board).items() if check["causes"]}
        assert (causes["gpu_access"], causes["cuda_on_path"]) == ("gpu-device-permission", "cuda-not-on-path")
    assert checks_of(boards["named"])["import_torch"]["causes"][0]["id"] == "user-site-or-wrong-interpreter"
    assert "robot cannot open /dev/nvmap" in outcome.failures["folder"]
    assert "Correct jetson_verify_python" in outcome.failures["no_such_python"]


@pytest.mark.slow
def test_a_service_is_checked_with_its_own_user_variables_and_python(hand_built, verify):
    python = "/home/robot/work/.venv/bin/python"
    units = {
        "bare": f"ExecStart={python} robot.py",
        "inline": f'Environment="NEEDED=two words"\nExecStart={python} robot.py\nSupplementaryGroups=video',
        "file": "EnvironmentFile=-/absent\nEnvironmentFile=/etc/robot.env\nExecStart=/srv/robot.py",
        "wrapped": "ExecStart=/srv/wrapper",
    }
    hand_built.write(
        {
            **{
                f"/etc/systemd/system/{name}.service": f"[Service]\nUser=robot\n{unit}\n"
                for name, unit in units.items()
            },
            "/etc/robot.env": "# mine\nNEEDED='two words'\nPATH=/home/robot/work/.venv/bin\n",
            "/etc/systemd/system/gone.service": "[Service]\nExecStart=/gone/bin/python robot.py\n",
            "/srv/robot.py": "#!/usr/bin/env python\n",
            "/srv/wrapper": f"#!/bin/sh\nNEEDED='two words' {python} -c 'import time; time.sleep(9999)'\n",
        }
    )
    hand_built.root("install -m 660 -g video /dev/null /dev/nvmap; chmod 600 /etc/robot.env; systemctl start wrapped")
    hosts = {name: reach(hand_built, jetson_verify_service=name) for name in (*units, "absent", "gone")}
    hosts["own"] = reach(hand_built, ansible_user="robot", jetson_verify_service="wrapped.service")
    outcome, boards = verify(hosts)

    assert set(outcome.failures) == {"bare", "absent", "gone"}, outcome.output
    assert {(boards[name]["user"], boards[name]["python"]["executable"]) for name in units} == {("robot", python)}
    assert checks_of(boards["bare"])["import_torch"]["causes"][0]["id"] == "service-lacks-shell-environment"
    assert [checks_of(boards[name])["gpu_access"]["status"] for name in ("inline", "file")] == ["passed", "warning"]
    assert "there is no /gone/bin/python" in outcome.failures["gone"]
    assert "systemd has no service absent.service" in outcome.failures["absent"]


def test_the_report_has_every_board_however_the_run_ends(hand_built, verify):
    good = reach(hand_built, ansible_user="robot")
    off = {**good, "ansible_port": 2}
    bad = {**good, "jetson_verify_python": "/absent"}

    def statuses(hosts, *arguments, **options):
        outcome, boards = verify(hosts, *arguments, **options)
        assert (outcome.status == 0) == all(board["status"] == "warning" for board in boards.values())
        return {name: board["status"] for name, board in boards.items()}

    assert statuses({"a": off, "b": off}) == {"a": "unreachable", "b": "unreachable"}
    assert statuses({"a": good, "b": off}, "--limit", "a") == {"a": "warning"}
    in_turn = statuses({"a": good, "b": bad, "c": good}, "-e", "jetson_serial=1")
    assert in_turn == {"a": "warning", "b": "failed", "c": "not_checked"}
    stopped = statuses({"a": off, "b": good, "c": good}, "-e", "jetson_serial=2", "--tags=verify", playbook="site.yml")
    assert stopped == {"a": "unreachable", "b": "warning", "c": "not_checked"}
    all_but_d = {"role": "edgeml.jetson.verify", "when": "inventory_hostname != 'd'"}
    foreign = [{"hosts": "all", "gather_facts": False, "roles": [all_but_d]}]
    assert statuses({"a": good, "b": bad, "c": off, "d": good}, playbook=foreign) == {
        "a": "warning",
        "b": "failed",
        "c": "not_checked",
        "d": "not_checked",
    }


@pytest.mark.slow
def test_a_failed_install_is_explained_and_a_finished_one_leaves_a_local_fact(start, verify, origin, tmp_path):
    entry = pair_entry(tmp_path, "3.10")
    gone = {**entry, "torch": {"url": f"{origin.url}/html/torch-2.3.0-cp310-cp310-linux_x86_64.whl"}}
    board = start("orin")
    hosts = {"a": reach(board, jetson_pytorch_wheels=[entry]), "b": reach(start("orin"), jetson_pytorch_wheels=[gone])}
    outcome, boards = verify(hosts, playbook="site.yml")
    (failure,) = boards["b"]["checks"]
    assert (failure["name"], failure["causes"][0]["id"]) == ("Fetch and inspect the files", "download-is-not-a-wheel")
    assert f"Cause: {failure['causes'][0]['cause'][:40]}" in outcome.text
    assert boards["a"]["facts"]["cuda"]["toolkits"] == ["12.6"], "The report tells of the board after the install."

    show = tasks({"name": "show", "ansible.builtin.debug": {"msg": "{{ ansible_local.jetson }}"}}, gather_facts=True)
    fact = play(show, {"a": reach(board)}).succeeded().result_of("show")["msg"]
    installed = {"torch": "2.3.0", "torchvision": "0.18.0", "cuda": "12.6", "python": "3.10.18", "user": "jetson"}
    assert fact == {"format": 1, "environments": {VENV: {**installed, "interpreter": f"{VENV}/bin/python"}}}

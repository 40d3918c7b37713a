import json

import pytest

from simulator.demo import SHOW
from simulator.fleets.legacy import FOLDER, HOSTS, board_named

EXPECTED = {
    "nano": ("3.6.15", "torch 1.4.0 for CUDA 10.1 with torchvision 0.5.0"),
    "xavier": ("3.8.20", "torch 1.13.1+cu117 for CUDA 11.7 with torchvision 0.14.1+cu117"),
}


@pytest.fixture(params=HOSTS)
def name(request):
    return request.param


def test_a_real_torch_computes_under_the_systems_python(name):
    board, (python, pair) = board_named(name), EXPECTED[name.removesuffix("-unaided")]
    assert board.ssh(SHOW).stdout.splitlines() == [
        pair,
        "On the CPU, NMS keeps [0, 2] and the gradient of 3 squared is 6.0",
    ]
    assert board.ssh("python -V; /usr/bin/python3 -V").stdout == f"Python {python}\n" * 2


def test_only_the_newest_core_installs_the_private_interpreter(name):
    found = board_named(name).root("find /usr/local /home /var/tmp /tmp -name 'edgeml-jetson-*'").stdout
    assert found == ("" if name.endswith("-unaided") else "/usr/local/lib/edgeml-jetson-python\n")


def test_the_report_has_the_systems_python_and_the_checks_passed(name):
    report = json.loads((FOLDER / ("unaided" if name.endswith("-unaided") else "jetsons") / "report.json").read_text())
    board = next(board for board in report["boards"] if board["name"] == name)
    version = EXPECTED[name.removesuffix("-unaided")][0]
    assert board["facts"]["python"] == {"executable": "/usr/bin/python3", "version": version}
    passed = {check["name"] for check in board["checks"] if check["status"] == "passed"}
    assert {"matmul_cpu", "training_cpu", "nms_cpu"} <= passed

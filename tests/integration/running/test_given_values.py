"""One very verbose plan for a board under several names, each with a value that is given wrongly."""

from types import SimpleNamespace

import pytest

from simulator.board import Board
from simulator.plays import play, reach
from simulator.stand_ins.wheels import pair_entry

WHEEL = "torch-2.3.0-cp310-cp310-linux_x86_64.whl"
MISTYPED = {
    "jetson_mirror": "https://me:zq1 zq2@files.invalid/wheels",
    "jetson_pytorch_packages": ["lib @ http:/me:zq1@files.invalid/lib-1-py3-none-any.whl"],
    "jetson_pytorch_wheels": [{"torch": {"path": f"me:zq1@files.invalid/{WHEEL}"}}],
    "jetson_pytorch_extensions": ["me:zq1@files.invalid/ops.git@v1"],
    "jetson_build_sources": [{"name": "torch", "version": "2.3.0", "git": "https://me:zq1 zq2@files.invalid/a.git"}],
    "jetson_bootstrap_python": "http:/me:zq1@files.invalid/python.tar.gz",
}


@pytest.fixture(scope="module")
def planned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("given")
    usual = {"jetson_pytorch_wheels": [pair_entry(folder, "3.10")], "jetson_offline": True}
    with Board() as board:
        board.start("orin")
        hosts = {name: reach(board, **{**usual, name: value}) for name, value in MISTYPED.items()}
        hosts["good"] = reach(board, **usual, jetson_pytorch_quux=1, jetson_ip=board.address)
        outcome = play("plan.yml", hosts, "-vvvv")
    return SimpleNamespace(text=outcome.text, failures=outcome.failures)


def test_a_mistyped_address_stops_its_board_and_is_never_shown(planned):
    assert planned.failures.keys() == MISTYPED.keys()
    assert [name for name, message in planned.failures.items() if "It is not shown" not in message] == []
    assert ("zq1" in planned.text, "zq2" in planned.text) == (False, False)


def test_an_unknown_name_with_a_roles_prefix_draws_a_warning(planned):
    assert "has no variable 'jetson_pytorch_quux', so it has no effect. docs/variables.md" in planned.text
    assert "no variable 'jetson_ip'" not in planned.text

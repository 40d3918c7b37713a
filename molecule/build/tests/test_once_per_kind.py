import json

import pytest
import testinfra

from simulator.board import KEY, SSH_OPTIONS, Board
from simulator.fleets.build_fleet import FOLDER, HOSTS
from simulator.builders import compiles, gpu_code, start_builder
from simulator.plays import VENV, play, reach


def test_exactly_two_compiles_happened_in_the_first_run_and_the_rerun_together():
    counts = {name: compiles(Board(name)) for name in HOSTS}
    assert (sorted([counts["xavier-1"], counts["xavier-2"]]), counts["orin-1"]) == ([0, 1], 1)


@pytest.mark.parametrize(("name", "arch"), [("xavier-1", "sm_72"), ("xavier-2", "sm_72"), ("orin-1", "sm_87")])
def test_each_board_has_code_for_its_own_gpu_and_only_a_builder_has_a_compiler(name, arch):
    board = Board(name)
    board.address = HOSTS[name]["ansible_host"]
    options = {"ssh_identity_file": str(KEY), "ssh_extra_args": " ".join(SSH_OPTIONS), "controlpersist": 0}
    host = testinfra.get_host(f"ssh://jetson@{board.address}", **options)
    assert host.run(f"{VENV}/bin/python -c 'import torchvision'").rc == 0
    assert gpu_code(board, "torchvision") == {"torchvision": [arch]}
    assert host.exists("g++") == bool(compiles(board))
    assert host.run("ls -A /var/lib/jetson/builds").stdout == ""


def test_a_new_board_of_a_known_kind_compiles_nothing():
    variables = {
        "jetson_cache_dir": str(FOLDER / "store"),
        "jetson_pytorch_wheels": json.loads((FOLDER / "wheels.json").read_text()),
        "jetson_build_sources": [{"name": "torchvision", "version": "0.18.0", "path": str(FOLDER / "vision")}],
    }
    with Board() as board:
        outcome = play("site.yml", {"late": reach(start_builder(board, "xavier"), **variables)}).succeeded()
        assert ("Elect a builder" in outcome.text, compiles(board)) == (False, 0)
        assert gpu_code(board, "torchvision") == {"torchvision": ["sm_72"]}

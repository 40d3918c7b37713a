"""One play over a good board and a board for each kind of bad input."""

from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from simulator import write_tree
from simulator.board import Board, login
from simulator.origin import serve
from simulator.plays import play, reach
from simulator.stand_ins.wheels import pair_entry, rehosted_entry, shipped_entry, torch_wheel

NAME = "torch-2.3.0-cp310-cp310-linux_x86_64.whl"
MESSAGES = {
    "not_a_jetson": ["not a Jetson: it is Raspberry Pi 5", "Take it out of the inventory"],
    "no_wheel": ["No torch wheel fits", "for the CPU aarch64, not x86_64", "jetson_pytorch_wheels"],
    "no_such_version": ["No torch 1.7 wheel fits", "For this board there is: 2.3.0."],
    "float": ["float 2.1", "v2.1 or 2.1.0"],
    "html": ["HTML page", "give a good address"],
    "cut": ["cut short", "Run again"],
    "wrong_hash": ["wrong hash", f"not {'0' * 64}"],
    "shipped_hash": ["wrong hash", shipped_entry("2.5.0a0")["torch"]["sha256"]],
    "named_for_other_python": ["is for Python 3.8, not 3.10", "jetson_pytorch_python"],
    "other_python_inside": ["whatever its name says, it is for Python 3.8, not 3.10"],
    "other_cpu_inside": ["is for the CPU aarch64, not x86_64"],
    "cpu_only": ["CPU-only build", "cuda: none"],
    "other_gpu": ["no code that this board's GPU, sm_87, can run", "sm_90, compute_90", "TORCH_CUDA_ARCH_LIST=8.7"],
    "not_its_source": ["source of torchvision v0.18.0 cannot be built: it has no setup.py", "jetson_build_sources"],
    "no_space": ["Too little space on /var/lib/jetson", "MB is needed", "105 MB is free", "jetson_data_dir"],
    "no_space_for_apt": ["Too little space on /tmp: 150 MB is needed for apt's package lists", "MB is free"],
    "unknown_package": ["do not offer libabsent-dev", "nvidia-l4t-apt-source.list"],
    "unknown_user": ["no user 'nobody-here'", "jetson_user"],
    "no_password": ["Missing sudo password", "-K"],
    "wrong_password": ["Incorrect sudo password", "The board refused it", "ansible_become_password"],
    "not_a_venv": ["/etc exists and is not a virtual environment"],
}
STARTS = {
    "not_a_jetson": ((), {"device_tree": ("Raspberry Pi 5", ["raspberrypi,5-model-b", "brcm,bcm2712"])}),
    "no_space": (("--tmpfs", "/var/lib/jetson:size=100m,exec"), {}),
    "no_space_for_apt": (("--tmpfs", "/tmp:size=20m"), {}),
}


def variables_for(folder, url):
    good = pair_entry(folder, "3.10")

    elsewhere = write_tree(folder / "not-its-source", {"README": "Something else."})

    def wheels(**changes):
        return {"jetson_pytorch_wheels": [{**good, **changes}]}

    def made(name, filename=NAME, **options):
        return wheels(torch={"path": str(torch_wheel(folder / name, filename, **options))})

    return {
        "good": wheels(),
        "not_a_jetson": wheels(),
        "no_wheel": {},
        "no_such_version": {**wheels(), "jetson_pytorch_version": "1.7"},
        "float": {**wheels(), "jetson_pytorch_version": 2.10},
        "html": wheels(torch={"url": f"{url}/html/{NAME}"}),
        "cut": wheels(torch={"url": f"{url}/cut/{NAME}"}),
        "wrong_hash": wheels(torch={"url": f"{url}/{NAME}", "sha256": "0" * 64}),
        "shipped_hash": {"jetson_pytorch_wheels": [rehosted_entry("2.5.0a0", folder, url, keep_hashes=True)]},
        "named_for_other_python": made("a", NAME.replace("310", "38")),
        "other_python_inside": made("b", tag="cp38-cp38-linux_x86_64"),
        "other_cpu_inside": made("c", tag="cp310-cp310-linux_aarch64"),
        "cpu_only": made("d", cuda=None),
        "other_gpu": made("e", archs=["sm_90", "compute_90"]),
        "not_its_source": {
            **wheels(torchvision={"tag": "v0.18.0"}),
            "jetson_build_sources": {"name": "torchvision", "version": "0.18.0", "path": str(elsewhere)},
        },
        "no_space": wheels(),
        "no_space_for_apt": wheels(),
        "unknown_package": wheels(apt=["libabsent-dev"]),
        "unknown_user": {**wheels(), "jetson_user": "nobody-here"},
        "no_password": {**wheels(), **login("owner")},
        "wrong_password": {**wheels(), **login("owner"), "ansible_become_password": "guess"},
        "not_a_venv": {**wheels(), "jetson_pytorch_venv": "/etc"},
    }


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    folder = tmp_path_factory.mktemp("origin")
    with ExitStack() as stack:
        variables = variables_for(folder, stack.enter_context(serve(folder)).url)
        boards = {}
        for name in variables:
            options, keywords = STARTS.get(name, ((), {}))
            boards[name] = stack.enter_context(Board()).start("orin", *options, **keywords)
        before = {name: board.snapshot() for name, board in boards.items()}
        hosts = {name: reach(board, **variables[name]) for name, board in boards.items()}
        hosts["switched_off"] = {"ansible_host": boards["good"].address, "ansible_port": 2}
        yield SimpleNamespace(boards=boards, before=before, outcome=play("site.yml", hosts))


@pytest.mark.parametrize("name", MESSAGES)
def test_the_board_is_told_why_and_is_unchanged(fleet, name):
    for words in MESSAGES[name]:
        assert words in fleet.outcome.failures[name]
    assert fleet.boards[name].snapshot() ^ fleet.before[name] == set()


def test_the_good_board_carries_on_and_the_run_fails(fleet):
    assert fleet.outcome.status != 0
    assert set(fleet.outcome.failures) == {*MESSAGES, "switched_off"}
    assert fleet.boards["good"].ssh("python -c 'import torch; print(torch.__version__)'").stdout == "2.3.0\n"
    assert fleet.boards["good"].snapshot() != fleet.before["good"]


def test_a_warning_is_given_once_and_names_its_board(fleet):
    assert fleet.outcome.text.count("]: good: No swap file is set up") == 1
    assert "]: No swap file is set up" not in fleet.outcome.text


def test_the_summary_has_every_board(fleet):
    assert "good Jetson Orin Nano 8GB 6.2 2.3.0 0.18.0 skipped ok" in fleet.outcome.text
    for name in ("html", "float", "unknown_user", "no_password", "wrong_password"):
        assert f" {name} Jetson Orin Nano 8GB 6.2 - - - failed" in fleet.outcome.text
    assert "switched_off - - - - - unreachable" in fleet.outcome.text

"""Boards with no way to their apt sources or package index, and boards with a wrong clock."""

import socket

import pytest

from simulator import run, write_tree
from simulator.origin import serve
from simulator.plays import VENV, play, reach, role, tasks
from simulator.stand_ins.debs import build_deb, index_repository
from simulator.stand_ins.wheels import pair_entry

ONLY_VENDOR = "rm -f /etc/apt/sources.list; find /etc/apt/sources.list.d -type f ! -name vendor.list -delete"


def repository(folder, date=None):
    folder = folder / "repository"
    folder.mkdir()
    for name in ("far", "kept"):
        build_deb(folder, name, "1")
    index_repository(folder)
    if date:
        listed = f"{run('sha256sum', folder / 'Packages').stdout[:64]} {(folder / 'Packages').stat().st_size} Packages"
        write_tree(folder, {"Release": f"Date: {date}\nSHA256:\n {listed}\n"})
    return folder


def use_source(board, address):
    board.root(ONLY_VENDOR)
    board.write({"/etc/apt/sources.list": f"deb [trusted=yes] {address} ./\n"})


def simulations(board, **wishes):
    """What preflight would be told, for each of these calls."""
    steps = [{"name": name, "edgeml.jetson.apt_packages": wish} for name, wish in wishes.items()]
    plays = tasks(*steps, become=True, ignore_errors=True)
    outcome = play(plays, {"board": reach(board)}, "--check").succeeded()
    return {data["task"]: data["res"]["msg"] for data in outcome.results("runner_on_failed")}


def test_a_board_is_refused_before_any_change_only_if_it_needs_a_source_that_is_gone(start, tmp_path):
    board = start("orin")
    with serve(repository(tmp_path), board.gateway()) as server:
        use_source(board, server.url.replace("://", "://me:secret@"))
        board.root("apt-get update && apt-get install --yes --download-only kept")
    before = board.snapshot()
    entry = {**pair_entry(tmp_path, "3.10", cuda=None), "apt": ["far"]}

    message = play("site.yml", {"board": reach(board, jetson_pytorch_wheels=[entry])}).failures["board"]

    assert board.snapshot() == before
    assert f"needs far from apt, and cannot reach these sources:\n{server.url}/" in message
    assert "Nothing listens there" in message
    assert "secret" not in message
    wishes = {"cached": {"names": ["kept"]}, "elsewhere": {"names": ["libcudnn8"]}, "optional": {"optional": ["far"]}}
    assert simulations(board, **wishes) == {}

    step = {"edgeml.jetson.apt_packages": {"names": ["kept"], "optional": ["far"]}}
    outcome = play(tasks(step, become=True), {"board": reach(board)}).succeeded()
    assert "Going on without far" in outcome.text
    assert board.root("dpkg-query --show kept").stdout == "kept\t1\n"


def test_a_board_without_its_index_is_refused_before_any_change(start, tmp_path):
    board = start("orin")
    board.write({"/etc/pip.conf": f"[global]\nindex-url = http://me:secret@{board.gateway()}:9/simple\n"})
    before = board.snapshot()
    variables = {"jetson_pytorch_wheels": [pair_entry(tmp_path, "3.10")], "jetson_cache_dir": str(tmp_path / "store")}

    message = play("site.yml", {"board": reach(board, **variables)}).failures["board"]

    assert f"The board cannot reach its package index: http://{board.gateway()}:9" in message
    assert "secret" not in message
    assert board.snapshot() == before


@pytest.mark.slow
def test_a_silent_source_is_named_on_a_board_that_has_no_lists(start):
    board = start("orin")
    with socket.create_server((board.gateway(), 0)) as silent:
        use_source(board, "http://{}:{}".format(*silent.getsockname()))
        message = simulations(board, far={"names": ["far"]})["far"]
    assert "needs far from apt, and cannot reach these sources" in message


@pytest.mark.slow
def test_the_clock_is_named_to_apt_and_the_times_of_files_decide_nothing(start, tmp_path):
    board = start("xavier")
    with serve(repository(tmp_path, "Thu, 01 Jan 2099 00:00:00 UTC"), board.gateway()) as server:
        use_source(board, server.url)
        message = simulations(board, far={"names": ["far"]})["far"]
    assert "not valid yet" in message
    assert "The board's clock says" in message

    hosts = {"board": reach(board, jetson_pytorch_wheels=[pair_entry(tmp_path, "3.8", cuda="11.4")])}
    board.root("touch -d 2099-01-01 /etc/ld.so.cache")
    play(tasks(role("cuda")), hosts).succeeded()
    assert "/usr/local/cuda-11.4/lib64/libcudart" in board.root("ldconfig -p").stdout
    board.root("touch -d @60 /etc/ld.so.cache")
    assert play(tasks(role("cuda")), hosts).succeeded().changes == []


@pytest.mark.slow
@pytest.mark.parametrize("offset", ["-{}", "+1500000000"], ids=["1970", "far ahead"])
def test_a_board_with_a_wrong_clock_is_told_so_or_served_from_the_store(start, tmp_path, offset):
    right, wrong = start("xavier"), start("xavier")
    # Containers share the machine's clock, so only what this board's programs are told changes.
    wrong.root("apt-get update && apt-get install --yes libfaketime")
    wrong.write({"/etc/faketimerc": offset.format(int(wrong.root("date +%s").stdout) - 3600) + "\n"})
    # sshd's sandbox does not survive that library. With -r it starts no new program for a login, and never loads it.
    wrong.root("echo SSHD_OPTS=-r > /etc/default/ssh && systemctl restart ssh")
    wrong.root("ls /usr/lib/*/faketime/libfaketime.so.1 > /etc/ld.so.preload")
    year = wrong.ssh("date +%Y").stdout.strip()
    assert year != right.ssh("date +%Y").stdout.strip()
    variables = {
        "jetson_cache_dir": str(tmp_path / "store"),
        "jetson_pytorch_wheels": [pair_entry(tmp_path, "3.8", cuda="11.4")],
    }
    hosts = {"board": reach(wrong, **variables)}

    # An index whose certificate covers that year serves the board as it is.
    refusals = play("site.yml", hosts).failures.values()
    assert [said for said in refusals if f"The board's clock says {year}" not in said] == []

    play("site.yml", {"board": reach(right, **variables)}).succeeded()
    play("site.yml", hosts).succeeded()
    wrong.ssh(f"{VENV}/bin/python -c 'import torch, torchvision'")
    assert play("site.yml", hosts).succeeded().changes == []

"""One run changes a board at a time, and one that has ended in any way does not keep the next out."""

import json
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from simulator import BUILD, write_tree
from simulator.board import Board
from simulator.plays import VENV, play, reach, role, tasks
from simulator.stand_ins.wheels import pair_entry

TURN = "/run/edgeml-jetson-turn"
# Holds up the first Python that writes torch's version.py, for as long as /run/gate/reached is there.
GATE = """
import os, sys, time
def hook(event, arguments):
    if event == "open" and str(arguments[0]).endswith("site-packages/torch/version.py") and "w" in str(arguments[1]):
        if os.path.exists("/run/gate/shut"):
            for name, pid in (("pip", os.getpid()), ("module", os.getppid())):
                with open("/run/gate/" + name, "w") as file:
                    file.write(str(pid))
            os.rename("/run/gate/shut", "/run/gate/reached")
            give_up = time.monotonic() + 600
            while os.path.exists("/run/gate/reached") and time.monotonic() < give_up:
                time.sleep(0.1)
sys.addaudithook(hook)
"""
VERSIONS = ("2.3.0", "2.4.0", "2.6.0")


class Bench:
    def __init__(self, board, folder):
        self.board, self.folder = board, folder
        self.entries = [pair_entry(folder / version, "3.10", version) for version in VERSIONS]
        board.write({"/opt/python/lib/python3.10/site-packages/sitecustomize.py": GATE})
        board.root("mkdir -m 777 /run/gate")

    def wanting(self, version):
        wishes = {"jetson_pytorch_wheels": self.entries, "jetson_pytorch_version": version, "jetson_swap_size": 0}
        return reach(self.board, **wishes)

    def play(self, version, *arguments, playbook="site.yml", **options):
        return play(playbook, {"board": self.wanting(version)}, *arguments, **options)

    def torch(self):
        shown = self.board.ssh(f"{VENV}/bin/python -c 'import torch; print(torch.__version__)'").stdout
        return shown.split()[-1]

    def other_versions(self):
        installed = self.torch()
        return [version for version in VERSIONS if version != installed]

    def controller(self, command):
        """The variables for a run whose ansible-playbook starts through this shell command."""
        real = BUILD / "venv/dev/bin"
        script = f'#!/bin/sh\n{command} {real}/ansible-playbook "$@"\n'
        folder = write_tree(self.folder / str(abs(hash(command))), {"ansible-playbook": script})
        return {"PATH": f"{folder}:{real}:{os.environ['PATH']}"}

    def elsewhere(self):
        """As from another container, whose runs this controller cannot see into."""
        return self.controller("exec unshare --mount")

    def open_gate(self):
        self.board.root("rm -f /run/gate/shut /run/gate/reached")

    @contextmanager
    def inside_pip(self, version, **options):
        self.board.root("touch /run/gate/shut")
        with ThreadPoolExecutor(1) as pool:
            running = pool.submit(self.play, version, **options)
            try:
                while self.board.root("test -e /run/gate/reached", check=False).returncode:
                    assert not running.done(), running.result().output
                    time.sleep(0.5)
                yield running
            finally:
                self.open_gate()

    def let_time_pass(self, seconds):
        stamp = json.loads(self.board.root(f"cat {TURN}/stamp.json").stdout)
        self.board.write({f"{TURN}/stamp.json": json.dumps({**stamp, "renewed": stamp["renewed"] - seconds})})


def on_saying(text, act):
    def handle(event):
        if text in event.get("stdout", ""):
            act()
        return True

    return handle


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    with Board() as board:
        bench = Bench(board.start("orin"), tmp_path_factory.mktemp("turns"))
        bench.play("2.3.0").succeeded()
        yield bench


def test_while_a_run_is_at_work_another_neither_changes_nor_passes_the_board(bench):
    before, (first, second) = bench.torch(), bench.other_versions()
    with bench.inside_pip(first) as running:
        refused = [bench.play(second), bench.play(before, playbook="verify.yml")]

    running.result().succeeded()
    for outcome in refused:
        assert outcome.status != 0
        assert "Another run is changing this board: root on " in outcome.failures["board"]
        assert outcome.changes == []
    assert bench.torch() == first


@pytest.mark.slow
@pytest.mark.parametrize("serial", [0, 1])
def test_a_board_that_is_listed_twice_is_changed_under_one_name(bench, serial):
    wanted = dict(zip(("name", "address"), bench.other_versions(), strict=True))
    hosts = {name: bench.wanting(version) for name, version in wanted.items()}
    ((loser, reason),) = play("site.yml", hosts, f"-e jetson_serial={serial}").failures.items()
    (winner,) = hosts.keys() - {loser}

    assert f"This is the same board as {winner}" in reason
    assert bench.torch() == wanted[winner]
    assert play("site.yml", hosts, reason[reason.index("--limit") : -1]).succeeded().changes == []


@pytest.mark.slow
def test_the_run_after_a_killed_one_waits_for_its_pip_and_then_goes_ahead(bench):
    first, second = bench.other_versions()
    pid_file = bench.folder / "pid"
    variables = {"ANSIBLE_PIPELINING": "false", **bench.controller(f"echo $$ > {pid_file}; exec")}
    has_waited = on_saying("Waiting for python", bench.open_gate)
    is_killed = False
    with bench.inside_pip(first, variables=variables, cancel_callback=lambda: is_killed) as running:
        os.kill(int(pid_file.read_text()), signal.SIGKILL)
        is_killed = True
        running.result()
        bench.board.root("kill -KILL $(cat /run/gate/module)", check=False)  # The hangup may have done so.
        following = bench.play(second, event_handler=has_waited)
    bench.board.root("while [ -e /proc/$(cat /run/gate/pip) ]; do sleep 0.2; done")

    following.succeeded()
    assert bench.torch() == second
    assert "to end on the board" in following.text


@pytest.mark.slow
def test_a_plan_from_before_another_runs_change_is_not_acted_on(bench):
    first, second = bench.other_versions()
    go_on = bench.folder / "go-on"
    pause = {"name": "Pause", "ansible.builtin.wait_for": {"path": str(go_on)}, "delegate_to": "localhost"}

    def overtake():
        try:
            bench.play(second).succeeded()
        finally:
            go_on.touch()

    steps = tasks(role("preflight"), pause, role("pytorch"))
    stale = bench.play(first, playbook=steps, event_handler=on_saying("TASK [Pause]", overtake))

    assert "Another run has changed this board since this one looked at it" in stale.failures["board"]
    assert bench.torch() == second


@pytest.mark.slow
@pytest.mark.parametrize("arguments", ["", "--skip-tags=verify", "-e jetson_pytorch_packages=edgeml-no-such==0"])
def test_a_run_that_has_finished_or_failed_elsewhere_leaves_the_board_free(bench, arguments):
    ended = bench.play(bench.other_versions()[0], arguments, variables=bench.elsewhere())
    following = bench.play(bench.other_versions()[0])

    assert (ended.status != 0) == ("no-such" in arguments), ended.output
    assert "Waiting for" not in following.succeeded().text


@pytest.mark.slow
def test_a_run_elsewhere_that_never_released_the_board_is_waited_out(bench):
    first, second = bench.other_versions()
    bench.play(first, playbook=tasks(role("pytorch")), variables=bench.elsewhere()).succeeded()
    assert "Another run has not released the board" in bench.play(second, playbook="plan.yml").succeeded().text
    following = bench.play(second, event_handler=on_saying("5 minutes of silence", lambda: bench.let_time_pass(300)))

    assert "Waiting for another run" in following.succeeded().text
    assert bench.torch() == second


@pytest.mark.slow
@pytest.mark.parametrize("core", ["core-2.16", "core-newest"])
def test_modules_that_a_play_names_take_turns_too(bench, core):
    calls = {"apt_packages": {}, "swap_file": {"size": 0}, "nvme_volume": {}}
    steps = [{f"edgeml.jetson.{name}": options, "ignore_errors": True} for name, options in calls.items()]
    in_background = {"edgeml.jetson.swap_file": {"size": 0}, "async": 60, "poll": 1}
    # ansible-core 2.16 cannot discover a Python behind a login that prints, for any module.
    keywords = {"become": True, "vars": {"ansible_python_interpreter": "/usr/bin/python3"}}
    with bench.inside_pip(bench.other_versions()[0], core=core) as running:
        refused = bench.play(None, playbook=tasks(*steps, **keywords), core=core).results("runner_on_failed")

    running.result().succeeded()
    assert [data["res"]["msg"].split(": ")[1] for data in refused] == ["Another run is changing this board"] * 3
    later = bench.play(None, playbook=tasks(*steps, in_background, **keywords), core=core).succeeded()
    assert later.results("runner_on_failed") == []
    assert json.loads(bench.board.root(f"cat {TURN}/stamp.json").stdout)["is_released"]


def test_a_user_can_neither_write_the_stamp_nor_open_the_lock(bench):
    def may(command):
        return bench.board.ssh(command, user="robot", check=False).returncode == 0

    assert may(f"cat {TURN}/stamp.json {TURN}/processes")
    assert not any(may(f"test -w {TURN}/{name}") for name in ("..", ".", "stamp.json", "processes", "lock"))
    assert not may(f"test -r {TURN}/lock")

"""Both sides of taking turns, joined without a connection. A folder stands for the board's /run."""

import json
import os
import subprocess
import sys
from functools import partial
from types import SimpleNamespace

import pytest
from ansible.errors import AnsibleConnectionFailure, AnsibleError
from ansible_collections.edgeml.jetson.plugins.module_utils import _module
from ansible_collections.edgeml.jetson.plugins.module_utils._base import processes
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.module_utils._process import child, turn
from ansible_collections.edgeml.jetson.plugins.plugin_utils._ansible import calls, turns, writer


class Run:
    def __init__(self, folder, board="board", play="play", pid=None, machine="here"):
        folder.mkdir(exist_ok=True)
        self.said, self.done, self.writer = [], [], writer.Writer(str(folder), play, board)
        self.writer.card.update(who=folder.name, machine=machine, pid=pid, started=processes.started_at(pid))
        self.turns = turns.Turns(self.writer, partial(self.call, dict), self.said.append, self.said.append)

    def call(self, work, request):
        return json.loads(json.dumps(turn.in_turn(request, work) if request else work()))

    def change(self, **options):
        return self.turns.change(partial(self.call, lambda: self.done.append("change") or {}), **options)

    def look(self, work=dict, **options):
        return self.turns.look(partial(self.call, work), **options)

    def preview(self):
        return self.turns.preview(partial(self.call, lambda: {"is_seen": True}))


@pytest.fixture
def clock(monkeypatch):
    """The board's time since its boot. A run that sleeps moves it on."""
    clock = SimpleNamespace(now=1000.0, meanwhile=lambda: None)

    def sleep(seconds):
        clock.now += seconds
        clock.meanwhile()

    monkeypatch.setattr(turn, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(turns, "sleep", sleep)
    return clock


@pytest.fixture
def sleeper():
    started = []

    def start(begin=subprocess.Popen):
        started.append(begin(["sleep", "600"]))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def run(tmp_path, monkeypatch, clock, sleeper):
    monkeypatch.setattr(turn, "FOLDER", str(tmp_path / "run"))
    monkeypatch.setattr(os, "geteuid", lambda: 0)

    def start(name, **options):
        process = sleeper()
        started = Run(tmp_path / name, **{"pid": process.pid, **options})
        started.kill = lambda: process.kill() or os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        return started

    return start


def test_a_live_run_keeps_the_board_however_long_it_is_silent(run, clock):
    first, second = run("first"), run("second")
    first.change()
    clock.now += 86400

    for attempt in (second.look, second.change):
        with pytest.raises(Refusal, match=r"Another run is changing this board: first, process \d+"):
            attempt()
    first.change()
    assert (first.done, second.done) == (["change"] * 2, [])


@pytest.mark.parametrize(
    ("machine", "end"),
    [
        ("here", lambda ended: ended.kill()),
        ("here", lambda ended: ended.turns.release(is_reachable=False)),
        ("elsewhere", lambda ended: ended.turns.release()),
    ],
)
def test_a_run_that_has_ended_frees_the_board_at_once(run, machine, end):
    first, second = run("first", machine=machine), run("second")
    first.change()
    end(first)
    second.look(plans=True)
    second.change()

    assert (second.done, second.said) == (["change"], [])


def test_a_process_id_that_has_gone_to_another_process_holds_nothing(run):
    first, second = run("first"), run("second")
    first.writer.card["started"] = "1"
    first.change()
    second.change()

    assert second.done == ["change"]


def test_a_run_that_was_overtaken_neither_changes_nor_checks(run):
    first, second = run("first"), run("second")
    first.look(plans=True)
    second.change()
    second.turns.release()

    for attempt in (first.change, first.look):
        with pytest.raises(Refusal, match="has changed this board since this one looked at it: second"):
            attempt()
    assert first.done == []


def test_a_look_that_a_change_came_into_is_not_believed(run):
    first, second, looks = run("first"), run("second"), []

    def survey():
        looks.append(len(second.done))
        if not second.done:
            second.change(stands_alone=True)
        return {"changes_seen": looks[-1]}

    assert first.look(survey) == {"changes_seen": 1}


def test_a_silent_run_elsewhere_is_waited_out_and_stops_if_it_comes_back(run, clock):
    first, second = run("first", machine="elsewhere"), run("second")
    first.look(plans=True)
    first.change()
    second.look(plans=True)  # It may find nothing to do, and pass.

    assert clock.now == 1000 + turns.QUIET_SECONDS
    assert ["5 minutes of silence" in line for line in second.said] == [True]
    with pytest.raises(Refusal, match="has changed this board since"):
        first.change()


def test_a_run_elsewhere_that_shows_life_keeps_the_board(run, clock):
    first, second = run("first", machine="elsewhere"), run("second")
    first.change()
    clock.meanwhile = first.change

    with pytest.raises(Refusal, match="Another run is changing this board: first"):
        second.look(plans=True)


def test_a_name_in_the_same_play_is_refused_and_one_in_a_later_play_is_not(run):
    first = run("first", board="rover")
    twin, later = (run("first", board="10.0.0.2", play=play, pid=first.writer.card["pid"]) for play in ("play", "next"))
    first.change()

    with pytest.raises(Refusal, match="the same board as rover"):
        twin.change()
    later.change()
    assert (twin.done, later.done) == ([], ["change"])


def leave_an_orphan(killed, sleeper):
    """As a module leaves its pip when it is killed."""
    kept = {}

    def work():
        kept["child"] = sleeper(lambda argv: child.start_child(argv, None, {}, subprocess.DEVNULL))
        with open(f"{turn.FOLDER}/processes") as roster:
            kept["line"] = roster.readlines()[-1]
        return {}

    killed.turns.change(partial(killed.call, work))
    killed.kill()
    with open(f"{turn.FOLDER}/processes", "w") as roster:
        roster.write(kept["line"])
    return kept["child"]


@pytest.mark.parametrize("attempt", ["look", "preview", "change"])
def test_what_a_killed_run_left_at_work_is_waited_for(run, clock, sleeper, attempt):
    orphan, second = leave_an_orphan(run("first"), sleeper), run("second")
    clock.meanwhile = lambda: orphan.kill() or orphan.wait()

    assert not getattr(second, attempt)().get("failed")
    assert second.said == [f"Waiting for sleep (process {orphan.pid}) to end on the board."]


def test_an_orphan_that_never_ends_is_named_and_ending_it_helps(run, sleeper):
    orphan, second = leave_an_orphan(run("first"), sleeper), run("second")
    with pytest.raises(Refusal, match=f"sudo kill {orphan.pid}'"):
        second.change()
    assert second.done == []

    orphan.terminate()
    orphan.wait()
    second.change()
    assert second.done == ["change"]


def test_a_worker_of_a_killed_run_changes_nothing_more(run):
    worker = run("first")
    worker.writer.card["started"] = None

    with pytest.raises(Refusal, match="was killed"):
        worker.change()


def test_a_preview_takes_no_turn_and_only_warns_but_its_plan_is_not_acted_on(run, tmp_path):
    first, second = run("first"), run("second")
    run("alone").preview()
    assert not (tmp_path / "run").exists()

    first.change()
    assert second.preview() == {"is_seen": True}
    assert "Another run is changing this board: first" in second.said[0]
    first.turns.release()
    with pytest.raises(Refusal, match="since this one looked"):
        second.change()


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"format": 1, "renewed": 1e9}'])
def test_a_stamp_that_is_damaged_or_from_an_earlier_boot_holds_nothing(run, tmp_path, text):
    first, second = run("first"), run("second")
    first.change()
    (tmp_path / "run/stamp.json").write_text(text)
    second.change()

    assert second.done == ["change"]


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ({"msg": "", "module_stdout": "Traceback\r\nValueError: before 1980\r\n"}, "ValueError: before 1980"),
        ({"msg": "MODULE FAILURE", "module_stdout": "Killed", "module_stderr": "Connection closed"}, "Killed"),
        ({"msg": " ", "exception": "Traceback\nKeyError: 'torch'"}, "KeyError: 'torch'"),
        ({"rc": 137, "module_stdout": "\r\n"}, "_look ended with status 137"),
    ],
)
def test_no_failure_of_a_module_has_an_empty_reason(answer, reason):
    assert reason in calls.failure_reason("_look", answer)


def test_an_error_that_nobody_foresaw_is_named_with_the_changes_so_far():
    module = SimpleNamespace(check_mode=False, params={}, _diff=False, fail_json=lambda **result: sys.exit(result))

    def work(_, changes):
        changes.begin("install")
        raise ValueError("ZIP does not support timestamps before 1980")

    with pytest.raises(SystemExit) as ended:
        _module.run_module(module, work)
    assert ended.value.code["msg"].startswith("ValueError: ZIP does not support timestamps before 1980")
    assert ended.value.code["changes"] == ["install"]


def poll_through(error, monkeypatch):
    monkeypatch.setattr(calls.time, "sleep", lambda _: None)
    errors = [error]

    def poll():
        if errors:
            raise errors.pop()
        return {"state": "done"}

    return calls.CallingAction.persistently(None, poll, "Run again.")


@pytest.mark.parametrize(
    "error",
    [
        AnsibleError("Timeout (12s) waiting for privilege escalation prompt: "),
        AnsibleError("timeout waiting for privilege escalation password prompt:\n"),
        AnsibleConnectionFailure("Connection timed out"),
    ],
)
def test_a_build_is_polled_on_through_a_slow_sudo(error, monkeypatch):
    assert poll_through(error, monkeypatch) == {"state": "done"}


def test_a_wrong_password_is_not_tried_again(monkeypatch):
    with pytest.raises(AnsibleError, match="Incorrect sudo password"):
        poll_through(AnsibleError("Incorrect sudo password"), monkeypatch)

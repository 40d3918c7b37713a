"""A build's folder is the user's, and so is its record. These need root, but no board."""

import fcntl
import json
import os
import re
import subprocess
import sys

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.changes import Changes
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.module_utils._builder import start, watch
from ansible_collections.edgeml.jetson.plugins.module_utils._builder.folder import BuildFolder, describe_builds
from ansible_collections.edgeml.jetson.plugins.module_utils._model.job import Job

from simulator import write_tree
from tests.support.drives import LOGIN, USER, give, laid_out

STATUS = {"format": 1, "step": "Compile", "notes": [], "seen": [], "is_spoiled": False, "jobs": 1, "log_start": 0}


@pytest.fixture
def builds():
    with laid_out() as layout:
        yield layout.data / "builds"


def begun(folder, state, log="", **fields):
    status = json.dumps({**STATUS, "started": 1.0, "state": state, **fields})
    files = {"status.json": status, "order.json": "{}", "lock": "", "build.log": log, "source/night.o": "work"}
    return give(write_tree(folder, files))


def step(name, folder, changes=None):
    job = {"folder": str(folder), "user": USER, "login": LOGIN, "result": "out/*.whl", "disk_bytes": 0, "inputs": {}}
    job.update(least_memory_bytes=0, bad_signs=[["USE_CUDA +: OFF$", "CUDA is off"]])
    function = {"open": start.open_folder, "remove": watch.remove}[name]
    return function(changes or Changes(False), Job(**{**dict.fromkeys(Job._fields), **job}))


def test_the_process_to_kill_is_the_builds_own_whatever_the_record_says_and_killing_it_helps(builds):
    other = begun(builds / "torch-1", "running", pid=1)
    (other / "runner.py").write_text("input()")
    with open(other / "lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        command = [sys.executable, "-I", other / "runner.py", other, str(lock.fileno())]
        runner = subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=[lock.fileno()])
    with runner:
        with pytest.raises(Refusal, match="Another build is running") as refusal:
            step("open", builds / "magma-1")
        assert re.findall(r"'sudo kill (.*)'", str(refusal.value)) == [str(runner.pid)]
        runner.terminate()
    assert step("open", builds / "magma-1").is_new


@pytest.mark.parametrize("record", [None, "", '{"format": 1, "state": "failed"}', '{"format": 1, "state": []}'])
def test_a_lost_or_damaged_record_costs_no_compiled_object(builds, record):
    folder = begun(builds / "torch-1", "failed")
    (folder / "status.json").unlink()
    give(write_tree(folder, {} if record is None else {"status.json": record}))
    assert not step("open", folder).is_new
    assert describe_builds(str(builds))["torch-1"].state == "interrupted"


def test_without_its_record_a_build_that_was_configured_wrongly_still_starts_afresh(builds):
    folder = begun(builds / "torch-1", "failed", log="--   USE_CUDA  : OFF\n")
    (folder / "status.json").unlink()
    assert step("open", folder).is_new


def test_a_running_build_without_its_record_is_attached_to_and_not_removed(builds):
    folder = begun(builds / "torch-1", "running")
    (folder / "status.json").unlink()
    with open(folder / "lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with pytest.raises(Refusal, match="Another build is running"):
            step("open", builds / "torch-2")
        assert step("open", folder) is None


@pytest.mark.parametrize("state", ["done", "running", "failed"])
def test_a_run_with_other_settings_keeps_the_earlier_work(builds, state):
    earlier, spoiled = begun(builds / "torch-1", state), begun(builds / "torch-3", "failed", is_spoiled=True)
    step("open", builds / "torch-2", changes := Changes(False))
    assert ((earlier / "source/night.o").exists(), spoiled.exists()) == (True, False)
    assert [str(earlier) in warning for warning in changes.warnings] == [True]
    step("remove", builds / "torch-2")
    assert os.listdir(builds) == ([] if state == "failed" else ["torch-1"])


def test_root_reads_no_record_through_a_link_and_waits_at_no_pipe(builds):
    elsewhere, folder = begun(builds.parent / "elsewhere", "done"), builds / "torch-1"
    give(write_tree(folder, {"status.json": elsewhere / "status.json"}))
    assert BuildFolder(str(folder)).status() == {"state": "new"}
    os.mkfifo(folder / "lock")
    assert describe_builds(str(builds))["torch-1"].state == "new"

"""What a run from the checkout prints into a log, with the callback brief."""

import json
import os

import pytest

from simulator import BUILD, PROJECT, run, write_tree
from simulator.board import Board
from simulator.plays import reach
from simulator.stand_ins.wheels import pair_entry

ROLES = "- {hosts: all, gather_facts: false, roles: [edgeml.jetson.cuda], tasks: [{name: Mine, debug: {msg: hello}}]}"


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    folder = tmp_path_factory.mktemp("output")
    with Board() as board:
        places = {"jetson_cache_dir": str(folder / "store"), "jetson_report_dir": str(folder / "report")}
        yield reach(board.start("orin"), jetson_pytorch_wheels=[pair_entry(folder, "3.10")], **places)


def playbook(*arguments, core="dev"):
    variables = {name: value for name, value in os.environ.items() if not name.startswith("ANSIBLE_")}
    variables |= {"ANSIBLE_TIMEOUT": "60", "ANSIBLE_SSH_ARGS": "-o ControlMaster=auto -o ControlPersist=15s"}
    command = ("sh", "-c", 'exec "$@" 2>&1', "sh", BUILD / f"venv/{core}/bin/ansible-playbook", *arguments)
    done = run(*command, cwd=PROJECT, env=variables, input="", check=False)
    return done.returncode, [line for line in done.stdout.splitlines() if not line.startswith("... ")]


def on(hosts, folder):
    return "-i", str(write_tree(folder, {"hosts.json": json.dumps({"all": {"hosts": hosts}})}) / "hosts.json")


def test_a_first_run_and_a_rerun_are_short(board, tmp_path):
    status, first = playbook("site.yml", *on({"orin": board}, tmp_path))
    assert (status, len(first) <= 30) == (0, True), "\n".join(first)
    assert "orin: Install and guard torch and torchvision: done" in first
    assert " ".join(first).count("No swap file is set up") == 1
    status, second = playbook("site.yml", *on({"orin": board}, tmp_path))
    assert (status, len(second) <= 12, "changed=0 unreachable=0 failed=0" in second) == (0, True, True), "\n".join(
        second
    )


@pytest.mark.parametrize("core", ["core-2.16", "dev", "core-newest"])
def test_each_problem_is_told_once_and_not_as_json(board, tmp_path, core):
    hosts = {name: {**board, "jetson_swap_size": "much"} for name in ("a", "b")} | {"off": {**board, "ansible_port": 2}}
    status, lines = playbook("site.yml", *on(hosts, tmp_path), core=core)
    said = " ".join(lines)
    assert (bool(status), said.count("'much'"), said.count("Connection refused")) == (True, 1, 1), said
    assert "off: unreachable; see below a, b: failed; see below" in said
    assert not any(part in said for part in ("{", "TASK", "[WARNING]"))


def test_with_v_and_for_your_own_tasks_the_output_is_ansibles(board, tmp_path):
    inventory = on({"orin": board}, write_tree(tmp_path, {"own.yml": ROLES}))
    assert "TASK [edgeml.jetson.preflight : Make the plan]" in " ".join(playbook("plan.yml", "-v", *inventory)[1])
    said = " ".join(playbook(tmp_path / "own.yml", *inventory)[1])
    assert (said.count("TASK ["), "TASK [Mine]" in said, "hello" in said, "PLAY RECAP" in said) == (1, True, True, True)


@pytest.mark.parametrize("core", ["core-2.16", "dev", "core-newest"])
@pytest.mark.parametrize(("arguments", "cause"), [((), "no inventory is given"), (("-i", "jetsosn"), "there is no")])
def test_a_forgotten_inventory_is_named_without_jinja(core, arguments, cause):
    status, lines = playbook("site.yml", *arguments, core=core)
    assert (bool(status), cause in " ".join(lines), "{{" in " ".join(lines)) == (True, True, False), lines


@pytest.mark.parametrize("core", ["core-2.16", pytest.param("core-newest", marks=pytest.mark.slow)])
def test_on_the_board_itself_no_plugin_warns(start, core):
    folders = {
        PROJECT: "/srv/checkout",
        **{BUILD.resolve() / name: BUILD.resolve() / name for name in ("venv", "python")},
    }
    board = start("orin", *(f"--volume={folder}:{place}:ro" for folder, place in folders.items()))
    board.write({"/srv/own.yml": ROLES})
    command = f"{BUILD.resolve()}/venv/{core}/bin/ansible-playbook /srv/own.yml -i localhost, -c local"
    entry = {"cuda": "bundled", "torch": {"urls": ["https://a.invalid/torch-2.3.0-cp310-cp310-linux_x86_64.whl"]}}
    wishes = json.dumps({"jetson_pytorch_wheels": [entry]})
    said = board.ssh(f"cd /srv/checkout; LC_ALL=C.UTF-8 {command} -e '{wishes}' 2>&1").stdout
    assert ("GPU groups: done" in said, "[WARNING]" in said) == (True, False), said

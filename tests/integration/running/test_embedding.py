"""The roles in other people's plays, from the newest ansible-core with fact injection off."""

import re
from functools import partial

import pytest

from simulator import BUILD, PROJECT
from simulator.board import SSH_OPTIONS
from simulator.downloads.interpreter import private_python
from simulator.plays import VENV, play, reach, role, show, tasks
from simulator.stand_ins.sample_wheels import vision_from_source
from simulator.stand_ins.wheels import make_wheel, pair_entry

ROLES = sorted(path.name for path in PROJECT.glob("roles/*"))
NAMES = "{{ query('ansible.builtin.varnames', '.') }}"
SHOW_TORCH = "-c 'import sys, torch; print(sys.version.split()[0], torch.__version__, torch.version.cuda)'"
newest = partial(play, core="core-newest")


def xavier(board, folder, **variables):
    """Its Python is too old for the newest ansible-core."""
    wheels = [pair_entry(folder, "3.8", cuda="11.4")]
    usual = {"jetson_bootstrap_python": private_python(), "jetson_pytorch_wheels": wheels, "jetson_swap_size": 0}
    return reach(board, **{**usual, **variables})


def play_with(name, way, **keywords):
    if way == "roles":
        return tasks(roles=[{"role": f"edgeml.jetson.{name}", "tags": ["ours"]}], **keywords)
    step = role(name, way, tags=["ours"])
    if way == "include":
        step["ansible.builtin.include_role"]["apply"] = {"tags": ["ours"]}
    return tasks(step, **keywords)


def test_no_role_has_a_handler_or_registers_a_public_name():
    assert list(PROJECT.glob("roles/*/handlers")) == []
    text = "".join(path.read_text() for path in PROJECT.glob("roles/*/tasks/*.yml"))
    registered = re.findall(r"\b(?:register|loop_var): (\w+)", text)
    assert registered
    assert [name for name in registered if not name.startswith("__jetson")] == []


@pytest.mark.slow
@pytest.mark.parametrize(("way", "turn"), [("roles", 0), ("import", 1), ("include", 0)])
def test_each_role_alone(start, tmp_path, way, turn):
    """Each role has an inventory name of its own for the one board, so it starts with no facts and no variables."""
    board = start("xavier")
    hosts = {name: xavier(board, tmp_path) for name in ROLES}
    hosts["left_out"] = {"ansible_connection": "absent"}
    limit = f"--tags ours --limit {','.join(ROLES)}"
    plays = []
    for number, name in enumerate(ROLES):
        plays += tasks(show("before", NAMES, tags=["ours"]), hosts=name)
        plays += play_with(name, way, hosts=f"{name},left_out", become=number % 2 == turn, serial=1)
        plays[-1]["tasks"] += [show("after", NAMES, tags=["ours"]), {"ansible.builtin.fail": {}}]

    outcome = newest(plays, hosts, limit).succeeded()

    assert "DEPRECATION" not in outcome.output
    assert "verify: /opt/jetson/pytorch/bin/python as jetson: torch ok" in outcome.text
    assert board.ssh(f"python {SHOW_TORCH}; echo $CUDA_HOME").stdout == "3.8.20 2.3.0 11.4\n/usr/local/cuda-11.4\n"
    before, after = outcome.shown("before"), outcome.shown("after")
    assert sorted(after) == ROLES
    added = {name for host in ROLES for name in set(after[host]) - set(before[host])}
    assert {name for name in added if not name.startswith(("jetson_", "__jetson"))} == {"ansible_python_interpreter"}


@pytest.mark.slow
def test_each_role_alone_in_check_mode(start, tmp_path):
    board, names = start("xavier"), [name for name in ROLES if name != "verify"]
    before = board.snapshot()
    plays = [each for name in names for each in play_with(name, "roles", hosts=name)]

    outcome = newest(plays, {name: xavier(board, tmp_path) for name in names}, "--check --diff").succeeded()

    assert "Install and guard torch and torchvision" in outcome.changes
    assert [line for line in board.snapshot() ^ before if "/edgeml-jetson-python" not in line] == []


@pytest.mark.slow
def test_two_environments_in_one_play_on_two_boards_in_turn(start, tmp_path):
    boards = {name: start("xavier") for name in "ab"}
    cpu = {
        "jetson_pytorch_venv": "/opt/jetson/cpu",
        "jetson_pytorch_wheels": pair_entry(tmp_path / "cpu", "3.8", "2.4.0", None),
        "jetson_pytorch_activate": False,
    }
    roles = ["edgeml.jetson.pytorch", {"role": "edgeml.jetson.pytorch", **cpu}]
    plays = tasks(role("verify"), role("verify", "include", vars=cpu), roles=roles, serial=1)
    hosts = {name: xavier(board, tmp_path) for name, board in boards.items()}

    outcome = newest(plays, hosts).succeeded()

    for name, board in boards.items():
        shown = board.ssh(f"python {SHOW_TORCH}; /opt/jetson/cpu/bin/python {SHOW_TORCH}").stdout
        assert shown == "3.8.20 2.3.0 11.4\n3.8.20 2.4.0 None\n"
        assert re.findall(rf"\b{name}: (\S+)/bin/python as jetson: torch ok", outcome.text) == [VENV, "/opt/jetson/cpu"]
    as_tasks = tasks(role("pytorch", "include", vars=cpu), role("pytorch"))
    assert newest(as_tasks, hosts, "--limit a").succeeded().changes == []


def test_the_keyword_check_mode_starts_no_build(start, tmp_path):
    board, entry = start("orin"), pair_entry(tmp_path, "3.10")
    variables = vision_from_source(entry, tmp_path / "source", "0.18.0")
    before = board.snapshot()

    outcome = newest(tasks(role("pytorch"), check_mode=True), {"board": reach(board, **variables)}).succeeded()

    assert "would be compiled here" in outcome.text
    assert board.snapshot() == before


def test_the_python_that_ansible_discovers_is_kept_and_a_second_check_writes_its_own_report(start, tmp_path):
    board = start("orin")
    variables = {"jetson_report_dir": str(tmp_path), "ansible_interpreter_python_fallback": ["/opt/python/bin/python3"]}
    variables["ansible_ssh_common_args"] = " ".join(SSH_OPTIONS)  # Ansible discovers nothing if the login prints.
    found = show("found", "{{ ansible_facts.discovered_interpreter_python }}")
    again = role("verify", when="inventory_hostname == 'a'")
    steps = tasks(role("verify"), found, again, ignore_errors=True)

    outcome = play(steps, {name: reach(board, **variables) for name in "ab"}).succeeded()

    assert outcome.shown("found") == dict.fromkeys("ab", "/opt/python/bin/python3")
    assert "The report is" in outcome.text.rpartition("Give the verdict")[2]


def test_an_environment_that_the_play_makes_between_two_roles_stays_the_users(start, tmp_path):
    board, venv = start("orin"), "/home/jetson/env"
    site = f"{venv}/lib/python3.10/site-packages"
    for wheel in (make_wheel(tmp_path, "mine-1-py3-none-any.whl"), make_wheel(tmp_path, "pillow-9.1-py3-none-any.whl")):
        board.write({f"/srv/{wheel.name}": wheel.read_bytes()})
    make = f"python3 -m venv --without-pip {venv}; for w in /srv/*.whl; do python3 -m zipfile -e $w {site}; done"
    theirs = f"find {venv}/pyvenv.cfg {site}/mine* {site}/pillow* -type f -printf '%p %T@\\n'"
    entry = {"cuda": "none", "torch": pair_entry(tmp_path, "3.10", cuda=None, requires=["pillow"])["torch"]}
    steps = tasks(
        role("preflight"),
        {"name": "make", "ansible.builtin.shell": f"{make}; {theirs}"},
        role("pytorch"),
        vars={"jetson_pytorch_venv": "~/env", "jetson_pytorch_wheels": entry, "jetson_torch_version": "2.1.0"},
    )

    outcome = newest(steps, {"board": reach(board)}).succeeded()

    assert board.ssh(theirs).stdout.splitlines() == outcome.result_of("make")["stdout_lines"]
    assert board.ssh(f"{venv}/bin/python {SHOW_TORCH}").stdout == "3.10.18 2.3.0 None\n"
    assert '"owned": false' in board.ssh(f"cat {venv}/jetson/state.json").stdout
    assert outcome.text.count("no variable 'jetson_torch_version', so it has no effect. Did you mean jetson_pyt") == 1


@pytest.mark.slow
def test_on_the_board_itself(start, tmp_path):
    """Its own Python is too old, but the one that runs Ansible is right there."""
    folders = (PROJECT, BUILD.resolve() / "venv/core-newest", BUILD.resolve() / "python/3.13")
    places = ("/srv/checkout", *folders[1:])
    board = start("xavier", *(f"--volume={folder}:{place}:ro" for folder, place in zip(folders, places, strict=True)))
    entry = pair_entry(tmp_path, "3.8", cuda="11.4")
    board.write({f"/srv/{wheel.name}": wheel.read_bytes() for wheel in tmp_path.glob("*.whl")})
    variables = {"jetson_pytorch_wheels": [entry], "jetson_swap_size": 0, "jetson_verify_checks": "import_torch"}
    board.write({"/srv/vars.yml": str({**variables, "jetson_verify_require_gpu": "no"}).replace(str(tmp_path), "/srv")})
    command = f"LC_ALL=C.UTF-8 {folders[1]}/bin/ansible-playbook /srv/checkout/site.yml -i localhost, -c local"

    for password, whose in (("", "sudo"), ("-e ansible_become_password=guess", "SSH user's")):
        refused = " ".join(board.ssh(f"{command} {password} 2>&1", "owner", check=False).stdout.split())
        assert f"Give the {whose} password with -K" in refused
        assert "localhost Jetson Xavier NX 5.1.2 - - - failed" in refused

    first, second = (" ".join(board.ssh(f"{command} -e @/srv/vars.yml").stdout.split()) for _ in range(2))

    assert "localhost Jetson Xavier NX 5.1.2 2.3.0 0.18.0 skipped ok" in first
    assert "changed=0" in second
    assert board.ssh(f"python {SHOW_TORCH}; stat -Lc %U {VENV}").stdout == "3.8.20 2.3.0 11.4\njetson\n"
    assert board.root("find /usr/local /home /var/tmp -name 'edgeml-jetson-python*'").stdout == ""

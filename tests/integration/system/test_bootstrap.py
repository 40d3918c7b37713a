"""Boards whose Python is too old for the newest ansible-core, and boards whose Python is not."""

import re
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from simulator import write_tree
from simulator.board import login
from simulator.downloads.interpreter import private_python
from simulator.images import SUDO_PASSWORD
from simulator.plays import play, reach, role, show, tasks
from simulator.stand_ins.wheels import gpu_library, pair_entry

ROOTS = "/usr/local/lib/edgeml-jetson-python"
USERS = ".cache/edgeml-jetson-python"
GAVE = "Gave Ansible a private interpreter"
LEFTOVERS = "find /tmp /var/tmp /usr/local /home -name 'edgeml-jetson-upload*' -o -name unfinished -o -name 'trial.*'"
newest = partial(play, core="core-newest")


def old(board, user="jetson", **variables):
    return reach(board, **{**login(user), "jetson_bootstrap_python": private_python(), **variables})


def interpreter(name, **keywords):
    """Tasks that show which Python ran a module."""
    gather = {"ansible.builtin.setup": {"gather_subset": ["!all", "!min", "python"]}, "register": "seen", **keywords}
    return gather, show(name, "{{ seen.ansible_facts.ansible_python.executable }}")


def copy_in(place):
    return f"{place}/{private_python()['sha256'][:16]}/python/bin/python3"


def test_only_a_board_that_needs_it_gets_it_and_other_tasks_are_unharmed(start):
    boards = {"nano": start("nano"), "orin": start("orin")}
    before = boards["orin"].snapshot()
    hosts = {
        "nano": old(
            boards["nano"],
            "owner",
            ansible_become_password=SUDO_PASSWORD,
            ansible_python_interpreter="/usr/bin/python3",
        ),
        "orin": old(boards["orin"], "robot"),
    }
    plays = tasks(
        role("bootstrap"),
        role("detect"),
        show("system", "{{ ansible_facts.jetson.python.version }}"),
        *interpreter("board"),
        *interpreter("delegated", delegate_to="localhost"),
        *interpreter("local", connection="local", when="inventory_hostname == 'nano'")[:1],
        show("local", "{{ seen.ansible_facts.ansible_python.executable | default('') }}"),
    )
    plays += tasks(*interpreter("from the controller", delegate_to="nano", become=True), hosts="localhost")

    outcome = newest(plays, hosts, "--check -vvv").succeeded()

    assert outcome.shown("system") == {"nano": "3.6.15", "orin": "3.10.18"}
    assert outcome.shown("board") == {"nano": copy_in(ROOTS), "orin": "/usr/bin/python3"}
    assert outcome.shown("from the controller") == {"localhost": copy_in(ROOTS)}
    for python in (outcome.shown("local")["nano"], *outcome.shown("delegated").values()):
        assert "/venv/core-newest/bin/python" in python
    # The probe, jetson_facts and setup.
    assert len(re.findall(rf"<{boards['orin'].address}> SSH: EXEC", outcome.output)) == 3
    assert boards["orin"].snapshot() == before
    assert boards["nano"].root(f"find {ROOTS} ! -type l \\( ! -user root -o -perm /022 \\); {LEFTOVERS}").stdout == ""

    again = newest(tasks(role("bootstrap"), role("detect")), hosts, "--limit nano -vvv").succeeded()
    assert (again.changes, again.output.count("SSH: EXEC")) == ([], 2)


@pytest.mark.slow
def test_without_sudo_it_is_the_users_own_and_root_never_runs_that(start, tmp_path):
    board = start("xavier")
    wheels = {"jetson_pytorch_wheels": [pair_entry(tmp_path, "3.8", cuda=None)]}

    planned = newest("plan.yml", {"board": old(board, "robot", **wheels)}).succeeded()
    assert f"{GAVE} in /home/robot/{USERS}" in planned.text
    assert "board Jetson Xavier NX 5.1.2 35.4.1 2.3.0" in planned.text
    for_torch = {"board": old(board, "robot", jetson_pytorch_python="{{ ansible_python_interpreter }}")}
    assert "which is for Ansible alone" in newest("plan.yml", for_torch).failures["board"]
    alone = newest(tasks(role("bootstrap"), *interpreter("board")), {"board": old(board, "robot")}).succeeded()
    assert (alone.shown("board"), alone.changes) == ({"board": copy_in(f"/home/robot/{USERS}")}, [])
    assert "because sudo did not work" in alone.text
    assert "torch does not import" in newest("verify.yml", {"board": old(board, "robot")}).failures["board"]
    assert "password" in newest("site.yml", {"board": old(board, "owner", **wheels)}).failures["board"]
    assert board.root(f"ls -d {ROOTS} /home/owner/{USERS}", check=False).stdout == ""

    steps = tasks(role("detect"), *interpreter("before"), role("nvme"), *interpreter("after", become=True))
    outcome = newest(steps, {"board": old(board)}).succeeded()
    assert outcome.shown("before") == {"board": copy_in(f"/home/jetson/{USERS}")}
    assert outcome.shown("after") == {"board": copy_in(ROOTS)}

    board.root(f"rm -r {ROOTS}")
    for_another = newest("verify.yml", {"board": old(board, jetson_user="robot")})
    assert f"{GAVE} in {ROOTS}" in for_another.text
    assert "/usr/bin/python3 as robot: torch missing" in for_another.text


@pytest.mark.slow
def test_homes_that_will_not_do(start):
    mounts = ("/home/robot/.cache:noexec,mode=777", "/home/owner/.cache:exec,size=1m,mode=777")
    board = start("nano", *(f"--tmpfs={mount}" for mount in mounts))
    board.ssh(f"mkdir -p -m 777 {USERS}")
    ids = {user: board.ssh("id -u", user).stdout.strip() for user in ("robot", "owner", "jetson")}
    hosts = {user: old(board, user) for user in ids}

    outcome = newest(tasks(role("detect"), *interpreter("board")), hosts).succeeded()
    assert outcome.shown("board") == {user: copy_in(f"/var/tmp/edgeml-jetson-python-{ids[user]}") for user in ids}

    # Another user's copy under this user's name is not run.
    board.root(f"chown -R robot /var/tmp/edgeml-jetson-python-{ids['owner']}")
    message = newest(tasks(role("detect")), {"owner": hosts["owner"]}).failures["owner"]
    assert re.search(rf"has no place: /home/owner/{USERS} has less than \d+ MiB free; .* cannot be written to", message)
    assert board.root(LEFTOVERS).stdout == ""


@pytest.mark.slow
def test_two_runs_at_once_a_cut_transfer_and_a_damaged_copy(start, tmp_path):
    board = start("nano")
    hosts, steps = {"board": old(board)}, tasks(role("bootstrap"), {"ansible.builtin.ping": {}})
    # The file ends part of the way, and neither side is any the wiser.
    cutting = '#!/bin/sh\ncase "$*" in *"exec cat >"*) head -c 5M | ssh "$@" ;; *) exec ssh "$@" ;; esac\n'
    write_tree(tmp_path, {"ssh": cutting})

    cut = newest(steps, {"board": old(board, ansible_ssh_executable=str(tmp_path / "ssh"))})
    assert "it was damaged on its way; run again" in cut.failures["board"]
    assert board.root(f"ls {ROOTS}; {LEFTOVERS}").stdout == ""

    board.root(f"mkdir -p {ROOTS}/unfinished/python/bin")
    board.ssh("touch -d yesterday /var/tmp/edgeml-jetson-upload.earlier")
    with ThreadPoolExecutor() as pool:
        both = list(pool.map(lambda _: newest(steps, hosts).succeeded(), range(2)))
    assert sorted(outcome.text.count(GAVE) for outcome in both) == [0, 1]
    assert board.root(LEFTOVERS).stdout == ""

    library = f"{ROOTS}/*/python/lib/python3.12"
    for damage in (f"rm {library}/zipapp.py", f"sed -i s/a/b/ {library}/glob.py", f"truncate -s 99 {library}/json/*/*"):
        board.root(damage)
        assert GAVE in newest(steps, hosts).succeeded().text, damage


def archive_of(folder, program):
    write_tree(folder, {"python/bin/python3": program})
    with tarfile.open(folder / "python.tar.gz", "w:gz") as archive:
        archive.add(folder / "python", "python")
    return str(folder / "python.tar.gz")


def test_refusals_leave_the_board_as_it_was(start, tmp_path, origin):
    board, other = start("nano"), start("nano", device_tree=("Raspberry Pi 4 Model B", ("brcm,bcm2711",)))
    other.root("rm /etc/nv_tegra_release; sed -i 's/^Package: nvidia-l4t-core/&-not/' /var/lib/dpkg/status")
    before = [board.snapshot(), other.snapshot()]
    library = gpu_library()
    for_arm = archive_of(tmp_path / "arm", library[:18] + b"\xb7\0" + library[20:])
    cases = {
        "arm": (for_arm, "is for aarch64, but this board is x86_64"),
        "default": (None, "install_only_stripped.tar.gz is for aarch64, but this board is x86_64"),
        "hash": ({"url": f"{origin.url}/arm/python.tar.gz", "sha256": "a" * 64}, "it has the wrong hash"),
        "absent": ({"path": "absent.tar.gz"}, "a local copy with jetson_bootstrap_python"),
        "program": (sys.executable, "it is not a whole tar archive"),
    }
    store = {"jetson_cache_dir": str(tmp_path / "store")}
    hosts = {name: old(board, jetson_bootstrap_python=value, **store) for name, (value, _) in cases.items()}

    failures = newest(tasks(role("bootstrap")), {**hosts, "other": old(other)}).failures
    forced = newest("site.yml", {"board": old(board)}, "-e ansible_python_interpreter=/usr/bin/python3")

    assert {name: failures[name] for name, (_, words) in cases.items() if words not in failures[name]} == {}
    assert "This is not a Jetson, so it gets no private interpreter" in failures["other"]
    assert re.search(r"or later, and /usr/bin/python3 is 3\.6\. .* is set with -e", forced.failures["board"])
    assert [board.snapshot(), other.snapshot()] == before

    unfit = {"board": old(board, jetson_bootstrap_python=archive_of(tmp_path / "library", library), **store)}
    assert "python.tar.gz was not installed" in newest(tasks(role("bootstrap")), unfit).failures["board"]
    assert board.root(f"ls {ROOTS}; {LEFTOVERS}").stdout == ""


@pytest.mark.slow
@pytest.mark.parametrize(("core", "needs_it"), [("core-2.16", []), ("dev", ["nano"])])
def test_older_cores_and_an_interpreter_of_the_users(start, core, needs_it):
    nano, xavier = start("nano"), start("xavier")
    hosts = {
        "nano": old(nano),
        "xavier": old(xavier),
        "named": old(xavier, ansible_python_interpreter="/opt/python/bin/python3.8"),
        "words": old(xavier, ansible_python_interpreter="/usr/bin/env python3" if core == "core-2.16" else "python3"),
    }
    plays = tasks(role("bootstrap"), *interpreter("board"), *interpreter("delegated", delegate_to="localhost"))
    plays += tasks(*interpreter("local", connection="local"), hosts=needs_it or "absent")

    outcome = play(plays, hosts, core=core).succeeded()

    found = outcome.shown("board")
    assert [name for name in hosts if found[name] == copy_in(ROOTS)] == needs_it
    assert (found["named"], found["words"]) == ("/opt/python/bin/python3.8", "/usr/bin/python3")
    assert outcome.text.count(GAVE) == len(needs_it)
    assert all(
        f"/venv/{core}/" in each for each in [*outcome.shown("delegated").values(), *outcome.shown("local").values()]
    )

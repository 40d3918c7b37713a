"""A rerun leaves the roles out only where none of them has anything to do."""

import pytest
from ansible_collections.edgeml.jetson.plugins.plugin_utils._run.planning import ensure_plan
from ansible_collections.edgeml.jetson.plugins.plugin_utils._run.preflight import fetch, rehearse

from simulator import BUILD, write_tree
from simulator.loops import DiskBoard
from simulator.plays import VENV, play, reach, role, tasks
from simulator.stand_ins.wheels import pair_entry
from tests.support.direct_board import DirectBoard

SITE = f"{VENV}/lib/python3.10/site-packages"
INSTALL = "Install and guard torch and torchvision"


def put_aside(path):
    return f"mv {path} /srv/aside", f"mv /srv/aside {path}"


def edited(path, edit):
    return f"cp -p {path} /srv/aside; sed -i '{edit}' {path}", f"cp -p /srv/aside {path}"


DRIFTS = {
    "another torch of the same version": edited(f"{SITE}/torch/version.py", "$a swapped = True"),
    "a dependency is gone": (f"mkdir /srv/six; mv {SITE}/six* /srv/six", f"mv /srv/six/* {SITE}"),
    "the guard is gone": put_aside(f"{VENV}/pip.conf"),
    "the CUDA variables are gone": put_aside("/etc/jetson/cuda.env"),
    "the toolkit's folder is gone": put_aside("/usr/local/cuda-12.6"),
    "an apt package is gone": edited("/var/lib/dpkg/status", "/^Package: less$/,/^$/d"),
}
WISHES = {"jetson_l4t_hold": True, "jetson_swap_size": "16M", "jetson_pytorch_packages": ["six<1"]}


@pytest.fixture(scope="module")
def settled(tmp_path_factory):
    with DiskBoard() as board:
        entry = {**pair_entry(tmp_path_factory.mktemp("wheels"), "3.10", requires=["six"]), "apt": ["less"]}
        variables = reach(board.start("orin"), jetson_pytorch_wheels=[entry], jetson_swap_size=0)
        play("site.yml", {"board": variables}).succeeded()
        yield board, variables


def is_settled(settled, **wishes):
    machine, variables = settled
    board = DirectBoard(machine, **{**variables, **wishes}, jetson_cache_dir=str(BUILD / "cache/edgeml-jetson"))
    ensure_plan(board)
    fetch(board)
    return rehearse(board)["is_settled"]


@pytest.fixture
def rerun(settled, tmp_path):
    """Gives its outcome and its calls of ssh. One run with nothing to do has gone before."""
    write_tree(tmp_path, {"ssh": f'#!/bin/sh\necho >> {tmp_path}/calls\nexec ssh "$@"\n'})

    def rerun(*arguments, **variables):
        hosts = {"board": {**settled[1], **variables}}
        (tmp_path / "calls").write_text("")
        settled[0].root("rm -f /var/tmp/commands")
        outcome = play("site.yml", hosts, *arguments, variables={"ANSIBLE_SSH_EXECUTABLE": str(tmp_path / "ssh")})
        return outcome, len((tmp_path / "calls").read_text())

    rerun()[0].succeeded()
    return rerun


def commands_run_on(board):
    return len(board.root("cat /var/tmp/commands", check=False).stdout)


def test_with_nothing_to_do_it_takes_two_visits_and_still_checks(settled, rerun):
    board = settled[0]
    outcome, calls = rerun()
    assert (
        outcome.succeeded().changes,
        calls,
    ) == ([], 2)
    assert "torch ok, torchvision ok, numpy ok" in outcome.text
    assert "Jetson Orin" in outcome.text
    assert outcome.result_of("Import the packages and use the GPU")["ansible_facts"]["jetson_imports"]["torch"]

    board.write({"/srv/shadow/torch.py": "raise ImportError('shadowed')"})
    board.root("echo PYTHONPATH=/srv/shadow >> /etc/environment")
    outcome, calls = rerun()
    board.root("sed -i /shadow/d /etc/environment")
    assert ("shadowed" in outcome.failures["board"], calls) == (True, 2)


def test_its_checks_see_what_the_ssh_session_has_set(settled, rerun):
    board = settled[0]
    board.write(
        {"/srv/ros/torch.py": "raise ImportError('from ROS')", "/srv/ros/setup.bash": "export PYTHONPATH=/srv/ros"}
    )
    board.ssh("touch .bashrc; echo '. /srv/ros/setup.bash' | cat - .bashrc > new; mv new .bashrc")
    outcome, calls = rerun()
    board.ssh("sed -i 1d .bashrc")
    board.root("rm /srv/ros/torch.py")
    assert ("from ROS" in outcome.failures["board"], calls) == (True, 2)


def test_your_command_runs_once_and_only_when_the_plan_is_known(settled, rerun):
    board, command = settled[0], {"jetson_verify_command": "echo >> /var/tmp/commands"}
    rerun(**command)[0].succeeded()
    assert (rerun(**command)[1], commands_run_on(board)) == (3, 1)

    rerun("--skip-tags=verify", **command)[0].succeeded()
    assert commands_run_on(board) == 0

    board.root("rm /etc/jetson/cuda.env")
    assert rerun(**command)[0].succeeded().changes
    assert commands_run_on(board) == 1


@pytest.mark.parametrize("drift", DRIFTS)
def test_a_board_that_has_drifted_is_not_passed_over(settled, drift):
    board, (spoil, mend) = settled[0], DRIFTS[drift]
    board.root(spoil)
    try:
        assert not is_settled(settled)
    finally:
        board.root(mend)


@pytest.mark.parametrize("name", WISHES)
def test_a_new_wish_is_not_passed_over(settled, name):
    assert not is_settled(settled, **{name: WISHES[name]})


def test_a_zram_service_is_work_only_where_zram_is_unwanted(settled):
    settled[0].write({"/etc/systemd/system/nvzramconfig.service": "[Service]\nExecStart=/bin/true\n"})

    assert is_settled(settled)
    assert not is_settled(settled, jetson_swap_zram="disable")


def test_what_a_bundle_left_behind_is_removed(settled):
    board, variables = settled
    board.write({"/var/cache/apt/edgeml-jetson/left.deb": "x"})
    play("site.yml", {"board": variables}, "--skip-tags=verify").succeeded()

    assert board.root("test -e /var/cache/apt/edgeml-jetson", check=False).returncode == 1


def test_a_package_that_is_only_on_the_pythonpath_is_not_taken_for_installed(settled):
    board, variables = settled
    board.write({"/srv/ros/ros-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: ros\nVersion: 1\n"})
    wishes = {"board": {**variables, "jetson_pytorch_packages": ["ros"]}}
    steps = tasks(role("pytorch"), environment={"PYTHONPATH": "/srv/ros"})

    assert f"install ros in {VENV}" in str(play(steps, wishes, "--check").succeeded().result_of(INSTALL)["changes"])


def test_a_second_import_is_judged_anew_and_an_inventory_can_refer_to_any_default(settled):
    site = {"ansible.builtin.import_playbook": "edgeml.jetson.site"}
    second = {**site, "vars": {"jetson_pytorch_venv": "/opt/jetson/second"}}
    hosts = {"board": {**settled[1], "jetson_swap_path": "{{ jetson_nvme_mount }}-swapfile"}}

    assert "create the environment /opt/jetson/second" in str(
        play([site, second], hosts, "--tags=pytorch --check").succeeded().events
    )


def test_the_board_was_put_back_after_each_drift(settled):
    """Or the tests above could pass for the wrong reason."""
    assert is_settled(settled)

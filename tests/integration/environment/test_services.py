"""The running application, with the manual's own units."""

import re
import time

import pytest

from simulator import PROJECT
from simulator.cuts import arm, has_reached, install_hook
from simulator.plays import play

pytest_plugins = ["tests.support.installed"]

UNIT, FOR_ROS = re.findall(
    r"(?s)```ini\n(.*?)```", (PROJECT / "docs/services.md").read_text().replace("nvidia", "jetson")
)
# It maps a library of torch's, as a real program has, and cannot work with torch 2.6.
ROBOT = """
import ctypes, os, sys, time, torch
ctypes.CDLL(os.path.join(torch.__path__[0], "lib/libtorch_cuda.so"))
assert torch.__version__ != "2.6.0", "the model does not load"
with open("/home/jetson/starts", "a") as starts:
    print(os.environ.get("ROS_DISTRO", "plain"), torch.__version__, file=starts)
time.sleep(0 if sys.argv[1:] else 9999)
"""
IDLE = "[Unit]\n{}\n[Service]\nExecStart=/bin/sleep infinity\n"
UNITS = {"jetson_pytorch_restart": ["robot", "node.service", "spare", "absent"]}


@pytest.fixture
def robot(another_owner):
    owner = another_owner("--cap-add=SYS_PTRACE")  # As on a real board, root sees what others have loaded.
    units = {"robot": UNIT, "node": re.sub(r"ExecStart=.*\n", FOR_ROS, UNIT)}
    units |= {"spare": IDLE.format(""), "logger": IDLE.format("Requires=robot.service")}
    files = {f"/etc/systemd/system/{name}.service": text for name, text in units.items()}
    owner.board.write(
        {**files, "/home/jetson/robot.py": ROBOT, "/opt/ros/humble/setup.bash": "export ROS_DISTRO=humble"}
    )
    owner.board.root("systemctl enable --now robot node && systemctl start logger")
    return owner


def until(board, condition, seconds=150):
    deadline = time.monotonic() + seconds
    while board.root(condition, check=False).returncode:
        assert time.monotonic() < deadline, condition
        time.sleep(0.5)


def starts(board, count):
    """Waits for that many, and forgets them."""
    until(board, f"[ $(wc -l < /home/jetson/starts) -ge {count} ]")
    return sorted(board.root("cat /home/jetson/starts; rm /home/jetson/starts").stdout.splitlines())


def others(board):
    return board.root("systemctl show --property=ActiveState,InvocationID spare logger").stdout


@pytest.mark.slow
def test_the_running_units_are_restarted_and_one_that_does_not_come_back_undoes_the_change(robot):
    board = robot.board
    assert starts(board, 2) == ["humble 2.3.0", "plain 2.3.0"]
    untouched = others(board)
    assert "name its unit in jetson_pytorch_restart" in robot.site(version="2.4.0").failures["board"]

    assert "names absent.service, which systemd does not have" in robot.site(version="2.4.0", **UNITS).succeeded().text
    assert starts(board, 2) == ["humble 2.4.0", "plain 2.4.0"]
    assert robot.site(version="2.4.0", **UNITS).succeeded().changes == []

    failure = robot.site(version="2.6.0", **UNITS).failures["board"]
    assert re.search(r"(?s)does not stay up after this change.*the model does not load.*was undone", failure)
    assert starts(board, 2) == ["humble 2.4.0", "plain 2.4.0"]

    robot.run("rollback.yml", **UNITS, jetson_rollback_earlier=True).succeeded()
    assert starts(board, 2) == ["humble 2.3.0", "plain 2.3.0"]
    assert others(board) == untouched
    assert board.root("ls /run/edgeml-jetson-paused; systemctl list-units --all --no-legend 'edgeml*'").stdout == ""

    board.cut_power()
    assert starts(board, 2) == ["humble 2.3.0", "plain 2.3.0"]
    board.root("systemctl kill --signal=KILL robot node")
    assert starts(board, 2) == ["humble 2.3.0", "plain 2.3.0"]


@pytest.mark.slow
def test_the_owners_command_undoes_a_change_only_if_it_passed_before(owner):
    program = "import rover_core; assert rover_core.__version__ == '1'"
    command = {"jetson_verify_command": f'test $PWD = /home/jetson\npython -c "{program}"'}
    failure = owner.site(packages=["rover_arm"], **command).failures["board"]
    assert ("undone" in failure, owner.version_of("rover_arm")) == (False, "1")
    assert "No module named 'rover_core'" in owner.checks()["command"]["reason"]

    owner.site(packages=["rover_core==1"], **command).succeeded()
    failure = owner.site(packages=["rover_core==2"], **command).failures["board"]
    assert re.search(r"(?s)command: Your command failed.*AssertionError.*was undone", failure)
    assert owner.version_of("rover_core") == "1"


@pytest.mark.slow
def test_the_board_starts_them_itself_once_the_controller_is_gone(robot):
    board = robot.board
    starts(board, 2)
    install_hook(board)
    arm(board, "open site-packages/torch/version.py", "sleep 3")
    play(
        "site.yml",
        {"board": robot.host(jetson_pytorch_version="2.4.0", **UNITS)},
        cancel_callback=lambda: has_reached(board),
    )
    assert board.root("systemctl is-active robot node", check=False).stdout.split() == ["inactive"] * 2
    assert len(starts(board, 2)) == 2
    board.root("rm -rf /run/cut")
    robot.site(version="2.4.0", **UNITS).succeeded()
    assert board.root("systemctl is-active robot node").stdout.split() == ["active"] * 2

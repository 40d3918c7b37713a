"""One run over every way of not getting in, with a real ssh."""

import json
import socket
from types import SimpleNamespace

import pytest

from simulator import run
from simulator.board import Board, login
from simulator.plays import play

CAUSES = {
    "no_server": "ssh-not-served",
    "unknown_name": "board-name-unknown",
    "wrong_key": "ssh-login-refused",
    "wrong_user": "ssh-login-refused",
    "verbose": "ssh-login-refused",
    "reflashed": "ssh-host-key-changed",
    "never_seen": "ssh-host-key-unknown",
}
BANNER = "This robot is for the use of its owners alone, and all that is done on it is recorded.\n" * 12
SHOWING_THE_BANNER = "-oUserKnownHostsFile=/dev/null -oStrictHostKeyChecking=no"


def trusting(known_hosts):
    return {"ansible_ssh_common_args": f"-oUserKnownHostsFile={known_hosts} -oStrictHostKeyChecking=yes"}


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unreachable")
    run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / "other")
    with Board() as board, socket.socket() as closed:
        board.start("orin").write({"/etc/banner": BANNER, "/etc/ssh/sshd_config.d/banner.conf": "Banner /etc/banner"})
        board.root("systemctl restart ssh")
        board.wait_for_ssh()
        closed.bind(("127.0.0.1", 0))
        (folder / "known").write_text(f"{board.address} {(folder / 'other.pub').read_text()}")
        changes = {
            "no_server": {"ansible_host": "127.0.0.1", "ansible_port": closed.getsockname()[1]},
            "unknown_name": {"ansible_host": "orin..lab"},  # No name server is asked about such a name.
            "wrong_key": {"ansible_ssh_private_key_file": str(folder / "other")},
            "wrong_user": {"ansible_user": "nvidia", "ansible_ssh_common_args": SHOWING_THE_BANNER},
            "verbose": {"ansible_user": "nvidia", "ansible_ssh_extra_args": "-vvv"},
            "reflashed": trusting(folder / "known"),
            "never_seen": trusting("/dev/null"),
        }
        usual = {"ansible_host": board.address, **login(), "jetson_report_dir": str(folder)}
        hosts = {name: {**usual, **change} for name, change in changes.items()}
        outcome = play("site.yml", hosts, variables={"ANSIBLE_HOST_KEY_CHECKING": "true"})
    boards = {each["name"]: each for each in json.loads((folder / "report.json").read_text())["boards"]}
    return SimpleNamespace(boards=boards, closing=outcome.text.rpartition("Board Module")[2], folder=folder)


@pytest.mark.parametrize("name", CAUSES)
def test_the_closing_lines_and_the_report_give_a_cause_and_a_fix(fleet, name):
    (check,) = fleet.boards[name]["checks"]
    assert (fleet.boards[name]["status"], [cause["id"] for cause in check["causes"]]) == ("unreachable", [CAUSES[name]])
    assert "Cause: {cause} Fix: {fix}".format(**check["causes"][0]) in fleet.closing


def test_the_command_that_forgets_a_changed_key_is_kept(fleet):
    assert f'ssh-keygen -f "{fleet.folder}/known" -R' in fleet.closing.replace("'", '"')

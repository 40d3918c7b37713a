"""One story in order. The rollouts at the end change the boards."""

import json
import re
from urllib.parse import unquote

import pytest
import testinfra

from simulator import PROJECT, podman, run
from simulator.board import KEY, SSH_OPTIONS, Board
from simulator.fleets.mixed_fleet import FOLDER, HOSTS, JETSONS, ORIGIN

HAS_IT = "ls /opt/jetson/pytorch/lib/*/site-packages/iniconfig/__init__.py"


@pytest.mark.parametrize(("name", "version"), zip(JETSONS, ("2.1.0a0", "2.5.0a0", "2.5.0a0"), strict=True))
def test_the_good_boards_finish(name, version):
    options = {"ssh_identity_file": str(KEY), "ssh_extra_args": " ".join(SSH_OPTIONS), "controlpersist": 0}
    host = testinfra.get_host(f"ssh://jetson@{HOSTS[name]['ansible_host']}", **options)
    assert host.check_output("python -c 'import torch, torchvision; print(torch.__version__)'").startswith(version)


def test_the_report_lists_every_host():
    boards = json.loads((FOLDER / "report/report.json").read_text())["boards"]
    assert {board["name"]: board["status"] for board in boards} == {
        **dict.fromkeys(JETSONS, "passed"),
        "raspberry": "failed",
        "switched-off": "unreachable",
    }


def test_the_origin_was_asked_for_each_file_once():
    asked = re.findall(r'"GET /(\S+) ', podman("logs", ORIGIN.container).stderr)
    served = [str(path.relative_to(FOLDER / "origin")) for path in (FOLDER / "origin").rglob("*") if path.is_file()]
    assert len(served) == 5
    assert sorted(map(unquote, asked)) == sorted(served)


def rollout(order, *arguments, **variables):
    """One board at a time gets a new package, which breaks the application of orin-b alone."""
    wishes = {"jetson_serial": 1, "jetson_hosts": order, "jetson_pytorch_packages": ["iniconfig"], **variables}
    wishes["jetson_verify_command"] = f"test ! -e /etc/fragile || ! {HAS_IT}"
    command = ("ansible-playbook", "site.yml", "-i", "molecule/fleet/inventory", "-e", json.dumps(wishes))
    done = run(*command, *arguments, cwd=PROJECT, input="", check=False)
    boards = json.loads((FOLDER / "report/report.json").read_text())["boards"]
    return done.returncode, " ".join(done.stdout.split()), {board["name"]: board["status"] for board in boards}


def with_it():
    return [name for name in JETSONS if Board(name).root(HAS_IT, check=False).returncode == 0]


def test_a_board_that_is_off_stops_a_rollout_and_those_left_out_say_so():
    status, said, statuses = rollout("switched-off,orin-a,orin-b,xavier-a")
    assert (bool(status), with_it()) == (True, [])
    assert statuses == {"switched-off": "unreachable", **dict.fromkeys(JETSONS, "not_checked")}
    assert "orin-a, orin-b, xavier-a: Left out, because switched-off could not be reached" in said
    assert "run this again with --limit orin-a,orin-b,switched-off,xavier-a" in said


def test_skipping_goes_past_a_board_that_is_off_but_not_past_one_that_breaks():
    Board("orin-b").root("touch /etc/fragile")
    status, said, statuses = rollout("switched-off,orin-a,orin-b,xavier-a", jetson_skip_unreachable=True)
    assert (bool(status), with_it()) == (True, ["orin-a"])
    assert statuses == {
        "switched-off": "unreachable",
        "orin-a": "passed",
        "orin-b": "failed",
        "xavier-a": "not_checked",
    }
    assert "xavier-a: Left out, because orin-b failed in an earlier batch." in said
    assert "run this again with --limit orin-b,switched-off,xavier-a" in said


def test_without_skipping_one_that_breaks_stops_the_rollout_too():
    status, said, _ = rollout("orin-b,switched-off,xavier-a")
    assert (bool(status), with_it()) == (True, ["orin-a"])
    assert "switched-off, xavier-a: Left out, because orin-b failed" in said


def test_the_limit_finishes_the_job_and_a_skipped_board_fails_no_run():
    Board("orin-b").root("rm /etc/fragile")
    limit = ["--limit", "orin-b,switched-off,xavier-a"]
    status, said, _ = rollout("switched-off,orin-a,orin-b,xavier-a", *limit, jetson_skip_unreachable=True)
    assert (status, with_it()) == (0, list(JETSONS))
    assert "run this again with --limit switched-off" in said
    latest = json.loads((FOLDER / "report/report.json").read_text())["latest"]
    assert [board["name"] for board in latest] == sorted(HOSTS)

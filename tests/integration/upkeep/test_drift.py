"""drift.yml, plan.yml and --check name just what site.yml then changes."""

import json
import uuid

import pytest

from simulator.board import login
from simulator.plays import VENV, play
from simulator.stand_ins.system import add_power_tools
from tests.support.direct_board import drift, site
from tests.support.installed import SITE

pytest_plugins = ["tests.support.installed"]

# What is done to the board, and a line of drift.yml.
DRIFTS = [
    ("rm /etc/jetson/cuda.env", "/etc/jetson/cuda.env: wanted present, found absent"),
    ("echo x >> /etc/profile.d/edgeml-jetson-cuda.sh", "cuda.sh: wanted as planned, found other contents"),
    ("chmod 666 /etc/ld.so.conf.d/000-0-*", "wanted mode 644 and uid 0, found mode 666 and uid 0"),
    ("sed -i '/BEGIN edgeml/,/END edgeml/d' /etc/bash.bashrc", "/etc/bash.bashrc: wanted as planned"),
    ("gpasswd -d jetson video", "jetson in the group video: wanted a member, found no member"),
    (f"rm {VENV}/pip.conf", "pip.conf: wanted present, found absent"),
    (f"rm {SITE}/_edgeml_jetson.pth", "_edgeml_jetson.pth: wanted present, found absent"),
    (f"rm -r {SITE}/typing_extensions*", f"typing-extensions in {VENV}: wanted 4."),
    (f"rm {SITE}/torch/version.py", f"torch in {VENV}: wanted 2.3.0, found another or a damaged 2.3.0"),
    (f"rm -r {VENV}/jetson/libraries/*", "libcusparse_lt.tar.xz: wanted present, found absent"),
    ("rm /usr/local/bin/jetson-doctor", "jetson-doctor: wanted this release's, found absent"),
    ("rm /etc/ansible/facts.d/jetson.fact", "own records: wanted up to date, found out of date"),
    ("dpkg --remove --force-depends libcudnn9-cuda-12", "apt packages wanted, and found absent: libcudnn9"),
]
# Each is added to those before it.
WISHES = [
    ({"jetson_l4t_hold": True}, "nvidia-l4t-core: wanted held, found not held"),
    ({"jetson_pytorch_version": "2.4.0"}, f"torch in {VENV}: wanted 2.4.0, found 2.3.0"),
    ({"jetson_pytorch_packages": ["rover_web==1", "rover_core==1"]}, f"rover-web in {VENV}: wanted 1, found absent"),
    ({"jetson_pytorch_packages": ["rover_core==2"], "jetson_pytorch_prune": True}, "wanted absent, found 1"),
    ({"jetson_pytorch_activate": False}, "venv-pytorch.sh: wanted absent, found present"),
    ({"jetson_data_dir": "/srv/data"}, "wanted in /srv/data/envs, found in /var/lib/jetson/envs"),
    ({"jetson_power_mode": "15W", "jetson_power_fan": "cool"}, "the power mode: wanted 15W, found 25W"),
    ({"jetson_swap_zram": "disable"}, "nvzramconfig.service.d/edgeml-jetson.conf: wanted present"),
    ({"jetson_doctor_enabled": False}, "jetson-doctor: wanted absent, found present"),
]
ZRAM = {"/etc/systemd/system/nvzramconfig.service": "[Service]\nExecStart=/bin/true\n"}
RESOLVING = {"jetson_pytorch_version", "jetson_pytorch_packages"}


def assert_agreement(machine, variables, line):
    found = drift(machine, **variables)
    assert line in found.record.examined["checks"][0]["reason"]
    assert not any(change.is_estimate for change in found.record.changes), found.changes
    assert site(machine, **variables).listed == found.listed, line
    assert drift(machine, **variables).changes == [], line


def test_all_drifts_and_then_all_wishes_are_what_the_next_run_changes(direct_owner):
    owner, variables = direct_owner()
    owner.board.root("; ".join(spoil for spoil, _ in DRIFTS))
    assert_agreement(owner.board, variables, DRIFTS[0][1])
    add_power_tools(owner.board)
    owner.board.write(ZRAM)
    wishes = {name: value for wish, _ in WISHES if not RESOLVING & set(wish) for name, value in wish.items()}
    assert_agreement(owner.board, variables | wishes, WISHES[0][1])


@pytest.mark.slow
def test_each_drift_is_what_the_next_run_changes(direct_owner):
    owner, variables = direct_owner()
    assert drift(owner.board, **variables).changes == []
    for spoil, line in DRIFTS:
        owner.board.root(spoil)
        assert_agreement(owner.board, variables, line)


@pytest.mark.slow
def test_each_wish_is_what_the_next_run_changes_once_one_board_has_had_it(direct_owner):
    (first, variables), (second, _) = direct_owner(), direct_owner()
    for board in (first.board, second.board):
        add_power_tools(board)
        board.write(ZRAM)
    for wish, line in WISHES:
        variables |= wish
        if RESOLVING & set(wish):
            site(first.board, **variables)
        assert_agreement(second.board, variables, line)


def test_the_playbooks_list_the_changes_and_change_nothing(another_owner, tmp_path):
    owners = {name: another_owner() for name in ("a", "b", "c")}
    for name in ("a", "b"):
        owners[name].board.root("rm /etc/jetson/cuda.env; rm " + f"{SITE}/_edgeml_jetson.py {VENV}/jetson/state.json")
    hosts, before = {name: owner.host() for name, owner in owners.items()}, owners["a"].board.snapshot()

    found = play("drift.yml", hosts)
    assert (found.status, found.changes, sorted(found.failures)) == (2, [], ["a", "b"])
    assert "b Jetson Orin Nano 8GB 6.2 differs c Jetson Orin Nano 8GB 6.2 in step" in found.text
    assert "Differences on a, b: - /etc/jetson/cuda.env: wanted present, found absent" in found.text
    assert "run site.yml with --limit a,b" in found.text
    report = json.loads((tmp_path / "report.json").read_text())
    assert (report["playbook"], report["summary"]["failed"], report["boards"][2]["changes"]) == ("drift", 2, [])

    unresolved = {"jetson_pytorch_packages": [f"rover_arm!=0.{uuid.uuid4().int % 10**9}"]}
    checked = play("site.yml", {"a": {**hosts["a"], **unresolved}}, "--check --diff").succeeded()
    assert "would change" in checked.text
    assert f"install in {VENV} (estimate): rover-arm!=0." in checked.text
    assert "+++ after: /etc/jetson/cuda.env" in checked.text
    assert not any(part in checked.output for part in ("def _load", '"fingerprint"'))

    planned = play(
        "plan.yml", {"a": hosts["a"], "c": {**hosts["c"], **login("robot"), "jetson_user": "jetson"}}
    ).succeeded()
    assert "Would change on a: - write: /etc/jetson/cuda.env, " in planned.text
    assert "Would change on c" not in planned.text
    assert owners["a"].board.snapshot() == before

    mended = play("site.yml", {"a": hosts["a"]}).succeeded()
    assert "Changed on a: - write: /etc/jetson/cuda.env, " in mended.text
    after = json.loads((tmp_path / "report.json").read_text())
    assert [change["text"] for change in after["boards"][0]["changes"]] == [
        change["text"] for change in report["boards"][0]["changes"]
    ]
    assert {each["name"]: each["playbook"] for each in after["latest"]} == {"a": "site", "b": "drift", "c": "drift"}
    ours, system = after["boards"][0]["environments"]  # A simulated board has its own Python in /opt.
    assert (ours["path"], ours["packages"]["torch"], system["is_managed"]) == (VENV, "2.3.0", False)
    assert play("drift.yml", {"a": hosts["a"]}).status == 0

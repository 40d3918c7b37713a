"""A lost record or link costs nothing, damage is repaired, and going back loses nothing."""

import json
import shlex

import pytest

from simulator.plays import VENV, play
from simulator.stand_ins.wheels import pair_entry
from tests.support.installed import SITE, STORAGE

pytest_plugins = ["tests.support.installed"]
RECORDS = "/var/lib/edgeml-jetson"
FILES_OF_TORCH = f"stat -c '%n %i' {SITE}/torch/version.py {VENV}/jetson/libraries/*/*.so*"
WHAT_A_LOGIN_GETS = f"command -v python3; cat {VENV}/jetson/constraints.txt; python3 -c 'import torch'"


def advice_in(refusal):
    return refusal.rpartition("run again: ")[2]


def test_with_every_record_lost_nothing_is_removed_or_replaced(owner):
    before = owner.board.ssh(f"{FILES_OF_TORCH}; {WHAT_A_LOGIN_GETS}").stdout
    owner.board.root(f"echo '{{' > {VENV}/jetson/state.json; rm -rf {RECORDS}")

    owner.site(version="v2.3").succeeded()

    assert owner.board.ssh(f"{FILES_OF_TORCH}; {WHAT_A_LOGIN_GETS}").stdout == before
    assert owner.site().succeeded().changes == []


@pytest.mark.slow
def test_after_a_reflash_the_environment_on_the_drive_is_taken_up(owner):
    owner.site(version="v2.6").succeeded()
    before = owner.board.ssh(f"{FILES_OF_TORCH}; {WHAT_A_LOGIN_GETS}").stdout
    owner.board.root(f"rm -rf {VENV} {RECORDS} /etc/profile.d/edgeml-* /etc/ansible /etc/jetson")

    assert "2.6.0 (kept)" in owner.run("plan.yml").succeeded().text
    owner.site().succeeded()

    assert owner.board.ssh(f"{FILES_OF_TORCH}; {WHAT_A_LOGIN_GETS}").stdout == before


@pytest.mark.slow
@pytest.mark.parametrize("how", ["as advised", "the link alone"])
def test_an_environment_that_is_moved_away_is_kept_whole(owner, how):
    owner.install("rover_arm")
    owner.board.root(f"mv {VENV}/lib/python3.10 {VENV}/lib/python3.8")
    refusal = owner.site().failures["board"]
    assert "was made for another Python" in refusal

    owner.board.ssh(advice_in(refusal) if how == "as advised" else f"sudo mv {VENV} {VENV}.old")
    old = f"{STORAGE}.old" if how == "as advised" else f"{VENV}.old"
    listing = f"find {old}/ -printf '%p %s\\n' | sort"
    before = owner.board.root(listing).stdout
    owner.site().succeeded()

    assert "rover_arm" in before
    assert owner.board.root(listing).stdout == before
    assert owner.version_of() == "2.3.0"


@pytest.mark.slow
def test_the_advice_for_a_link_to_nothing_and_for_a_damaged_restore_point_works(owner):
    point = f"{VENV}/jetson/restore/previous"
    owner.board.ssh(f"mkdir -p {point}; echo '[]' > {point}/point.json")
    assert f"Delete the folder {point} and run again" in owner.site().failures["board"]
    owner.board.ssh(f"rm -r {point}")
    assert owner.site().succeeded().changes == []

    owner.board.root(f"rm -r {STORAGE}")
    owner.board.ssh(owner.site().failures["board"].rpartition("delete the link: ")[2])
    owner.site().succeeded()
    assert owner.version_of() == "2.3.0"


def test_lost_files_and_wrong_modes_are_repaired(owner):
    owner.site(version="v2.4").succeeded()
    owner.board.root(
        f"rm -r {VENV}/jetson/libraries/*/*.so* {SITE}/numpy {VENV}/bin/activate {VENV}/bin/pip {VENV}/bin/python3;"
        f"sed -i 's/site-packages = true/site-packages = false/' {VENV}/pyvenv.cfg;"
        "chmod 600 /etc/profile.d/edgeml-*; chown robot /etc/jetson/cuda.env; echo x > /etc/ansible/facts.d/jetson.fact"
    )

    owner.site().succeeded()

    assert owner.version_of() == "2.4.0"
    assert owner.python("import cv2, numpy; print(numpy.__file__)").startswith(SITE)
    shown = owner.board.ssh(f"command -v python3; . {VENV}/bin/activate; echo $VIRTUAL_ENV $UV_CONSTRAINT; pip -V")
    assert shown.stdout.split()[:3] == [f"{VENV}/bin/python3", VENV, f"{VENV}/jetson/constraints.txt"]
    modes = owner.board.root("stat -c '%a %U' /etc/profile.d/edgeml-* /etc/jetson/cuda.env").stdout
    assert set(modes.splitlines()) == {"644 root"}
    fact = json.loads(owner.board.ssh("cat /etc/ansible/facts.d/jetson.fact").stdout)
    assert fact["environments"][VENV]["torch"] == "2.4.0"
    assert owner.site().succeeded().changes == []


@pytest.mark.parametrize("root_has_a_record", [True, pytest.param(False, marks=pytest.mark.slow)])
def test_root_installs_nothing_that_the_users_state_names(owner, root_has_a_record):
    owner.entries = [pair_entry(owner.folder, "3.10", "2.9.0")]  # No entry says what the installed torch needs.
    state = json.loads(owner.board.ssh(f"cat {VENV}/jetson/state.json").stdout)
    state["recipe"].update(apt=["libnvinfer8"], cuda="12.9", cudnn="8")
    owner.board.ssh(f"echo {shlex.quote(json.dumps(dict(state, format=1)))} > {VENV}/jetson/state.json")
    owner.board.root("" if root_has_a_record else f"rm -rf {RECORDS}")
    packages = owner.board.root("dpkg-query --show").stdout

    owner.site().succeeded()

    assert owner.board.root("dpkg-query --show").stdout == packages
    assert owner.version_of() == "2.3.0"


@pytest.mark.slow
def test_going_back_keeps_what_was_installed_since_and_survives_a_repair(owner):
    owner.site(version="v2.6", packages=["rover_arm"]).succeeded()
    owner.install("rover_core==1", "rover_web==1", "rover_modern")
    owner.board.ssh(f"echo 'tampered = True' >> {SITE}/torch/version.py")
    owner.site(version="v2.6", packages=["rover_arm"]).succeeded()

    refusal = owner.run("rollback.yml").failures["board"]
    assert "rover-modern 1 needs torch>=2.6, and would have torch 2.3.0" in refusal
    owner.board.ssh(f"yes | {advice_in(refusal)}")
    owner.run("rollback.yml", version="v2.6").succeeded()

    versions = [owner.version_of(name) for name in ("torch", "rover_core", "rover_web", "rover_arm")]
    assert versions == ["2.3.0", "1", "1", "1"]


@pytest.mark.slow
def test_a_rollback_undoes_one_upgrade_and_only_where_it_was_made(owner, another_owner):
    fleet = {"upgraded": owner, "failed": another_owner(), "unreached": another_owner()}
    hosts = {name: each.host() for name, each in fleet.items()}
    play("site.yml", hosts, "-e jetson_pytorch_version=v2.4").succeeded()
    fleet["failed"].install("--no-deps", "rover_loose")
    fleet["failed"].board.ssh(f"cd {SITE}/rover_loose; sed -i s/2.3.0/2.4.0/ __init__.py; rm -r __pycache__")
    assert set(play("site.yml", hosts, "-e jetson_pytorch_version=v2.6 -e jetson_serial=1").failures) == {"failed"}

    for _ in range(2):
        went_back = play("rollback.yml", hosts, "-e jetson_serial=1").succeeded()
        assert [each.version_of() for each in fleet.values()] == ["2.4.0"] * 3
        assert "failed: No upgrade is left to undo here" in went_back.text
        assert "unreached: The last upgrade did not reach this board" in went_back.text

    play("rollback.yml", hosts, "--limit unreached -e jetson_rollback_earlier=true").succeeded()
    assert fleet["unreached"].version_of() == "2.3.0"


@pytest.mark.slow
def test_a_broken_torch_in_the_users_own_environment_can_come_back(owner):
    venv = "/home/jetson/env"
    owner.board.ssh(f"/usr/bin/python3 -m venv --without-pip {venv}")
    theirs = {
        "torch/__init__.py": "raise RuntimeError('my own patch')",
        "torch-1.dist-info/RECORD": "torch/__init__.py,,\n",
    }
    theirs["torch-1.dist-info/METADATA"] = "Metadata-Version: 2.1\nName: torch\nVersion: 1\n"
    owner.board.write({f"{venv}/lib/python3.10/site-packages/{name}": text for name, text in theirs.items()})
    owner.board.root(f"chown -R jetson {venv}")

    owner.site(jetson_pytorch_venv=venv).succeeded()
    assert owner.version_of(venv=venv) == "2.3.0"
    owner.run("rollback.yml", jetson_pytorch_venv=venv)

    assert "my own patch" in owner.board.ssh(f"{venv}/bin/python -c 'import torch'", check=False).stderr

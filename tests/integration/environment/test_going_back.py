"""Neither a rollback nor the run after a kill loses what the owner has, or leaves a board that works less."""

import pytest

from simulator.plays import VENV
from tests.support.installed import SITE

pytest_plugins = ["tests.support.installed"]
pytestmark = pytest.mark.slow


def test_an_old_torch_that_no_longer_imports_does_not_replace_one_that_does(owner):
    owner.site(version="v2.4").succeeded()
    owner.board.ssh(f"rm -r {VENV}/jetson/restore/previous/files/jetson/libraries")

    assert "The earlier packages no longer work here" in owner.run("rollback.yml").failures["board"]
    assert owner.version_of() == "2.4.0"
    owner.site(version="v2.3").succeeded()
    assert owner.version_of() == "2.3.0"


def test_the_advice_about_a_listed_package_that_needs_the_newer_torch_works(owner):
    owner.site(version="v2.6", packages=["rover_modern"]).succeeded()
    owner.board.ssh(f"echo 'patched = 1' >> {SITE}/torch/version.py")
    refusal = owner.run("rollback.yml").failures["board"]
    owner.board.ssh(f"yes | {refusal.rpartition('run again: ')[2]}")

    assert f"Your edits are in {VENV}/jetson/edited" in owner.run("rollback.yml").succeeded().text
    assert "patched = 1" in owner.board.ssh(f"cat {VENV}/jetson/edited/torch/version.py").stdout
    assert owner.version_of() == "2.3.0"


def test_a_change_that_was_never_checked_fails_verify_and_the_next_run_goes_on(owner):
    owner.site(version="v2.4").succeeded()
    owner.board.ssh(f"mv {VENV}/jetson/restore/previous {VENV}/jetson/restore/pending")
    owner.board.ssh(f"sed -i '1s/^./)/' {SITE}/torch/__init__.py")

    assert "cut off before it was checked" in owner.run("verify.yml").failures["board"]
    assert "An earlier run's change failed its checks" in owner.site(version="v2.3").succeeded().text
    assert owner.version_of() == "2.3.0"


def test_the_users_own_environment_keeps_its_pins_and_gets_its_packages_back(owner):
    venv = "/home/jetson/venv"
    owner.board.ssh(
        f"/usr/bin/python3 -m venv --without-pip {venv} && cp -r {SITE}/pip {SITE}/pip-* {venv}/lib/*/site-packages"
    )
    owner.board.ssh(f"{venv}/bin/python -m pip install rover_web==1")
    owner.board.ssh("echo 'rover_core==1  # tested' > pins.txt")
    owner.board.ssh(f"{venv}/bin/python -m pip config --site set global.constraint ~/pins.txt")

    owner.site(packages=["rover_web==3"], jetson_pytorch_venv=venv).succeeded()
    assert [owner.version_of(name, venv) for name in ("rover_web", "rover_core")] == ["3", "1"]
    assert "rover" not in owner.board.ssh(f"cat {venv}/jetson/constraints.txt").stdout

    assert "would remove torch" in owner.run("rollback.yml", jetson_pytorch_venv=venv).succeeded().text
    back = owner.run("rollback.yml", jetson_pytorch_venv=venv, jetson_rollback_earlier=True).succeeded()
    assert "It had no torch then" in back.text
    assert owner.version_of("rover_web", venv) == "1"

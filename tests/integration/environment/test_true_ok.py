"""A run passes only if the board is what was asked for, and a change that breaks an import is undone."""

import pytest

from simulator import BUILD, podman
from simulator.plays import VENV, play
from simulator.stand_ins.wheels import make_wheel
from tests.support.installed import INDEX, SITE

pytest_plugins = ["tests.support.installed"]


@pytest.mark.slow
def test_a_new_commit_of_the_same_version_is_installed_and_can_be_taken_back(owner, tmp_path):
    lines = {}
    for commit in ("commit1", "commit2"):
        wheel = make_wheel(tmp_path, "rover_lib-1.0-py3-none-any.whl", {"rover_lib/__init__.py": f"at = {commit!r}"})
        owner.board.write({f"/srv/{commit}/{wheel.name}": wheel.read_bytes()})
        lines[commit] = [f"rover_lib @ file:///srv/{commit}/{wheel.name}"]
    installed = "import rover_lib; print(rover_lib.at)"

    owner.site(packages=lines["commit1"]).succeeded()
    owner.site(packages=lines["commit2"]).succeeded()
    assert owner.python(installed) == "commit2"

    owner.run("rollback.yml", packages=lines["commit2"]).succeeded()
    assert owner.python(installed) == "commit1"
    failure = owner.run("verify.yml", packages=lines["commit2"]).failures["board"]
    assert "The installed rover-lib is not the one from file:///srv/commit2/" in failure


def test_verify_names_what_is_gone_or_different_and_site_puts_it_right(owner):
    wishes = {"version": "v2.3", "packages": ["rover_web==3", "rover_arm", "rover_motor"]}
    owner.site(**wishes).succeeded()
    owner.swap_torch("2.4.0")
    owner.pip("uninstall --yes rover_arm")
    owner.install("rover_web==1", "rover_core==1")
    owner.board.ssh(f"rm {VENV}/pip.conf")

    assert owner.run("verify.yml", **wishes).status != 0
    checks = {name: (check["status"], check["reason"]) for name, check in owner.checks().items()}
    for name, status, reason in (
        ("torch_version", "failed", "jetson_pytorch_version is 2.3, and the board has torch 2.4.0"),
        ("installed_torch", "failed", "torch 2.4.0 is not the 2.3.0 that was installed"),
        ("listed_rover-arm", "failed", "rover-arm is listed, and is not installed"),
        ("listed_rover-web", "failed", "rover-web==3 is listed, and 1 is installed"),
        ("dependencies", "warning", "rover-core 2 is now 1"),
        ("guard", "warning", f"The guard is gone from {VENV}/pip.conf"),
    ):
        assert checks[name][0] == status, name
        assert reason in checks[name][1]
    told = owner.board.ssh(f"{VENV}/bin/python -c 'import torch, torch.version'").stderr
    assert told.count("torch 2.3.0, which was set up for this Jetson's GPU, has been replaced") == 1

    owner.site(**wishes).succeeded()
    assert [owner.version_of(name) for name in ("torch", "rover_web", "rover_arm", "rover_core")] == [
        "2.3.0",
        "3",
        "1",
        "1",
    ]
    assert {owner.checks()[name]["status"] for name in ("dependencies", "guard", "login")} == {"passed"}
    assert owner.board.ssh(f"{VENV}/bin/python -c 'import torch'").stderr == ""


@pytest.mark.slow
def test_a_package_that_stops_importing_is_undone_and_stops_the_rollout(owner):
    owner.site(packages=["rover_web==3"]).succeeded()
    owner.install("rover_motor")
    host = owner.host(jetson_pytorch_packages=["rover_web==2"])

    failed = play("site.yml", {"board": host, "next": host}, "-e jetson_serial=1")

    assert "rover_web no longer imports: ImportError: cannot import name 'dropped_since'" in failed.failures["board"]
    assert "The change was undone" in failed.failures["board"]
    assert "next - - - - - left out" in failed.text
    assert owner.version_of("rover_web") == "3"
    assert owner.board.ssh("ls /tmp | grep motors", check=False).stdout == "", "Nothing else is imported."


@pytest.mark.slow
def test_a_package_that_pins_torch_is_refused_first_and_the_advice_works(owner):
    owner.install("rover_pinned")
    before = owner.board.snapshot()

    refusal = owner.site(version="v2.6").failures["board"]
    assert "rover-pinned 1 needs torch==2.3.0, and would have torch 2.6.0" in refusal
    assert owner.board.snapshot() == before

    owner.board.ssh(f"yes | {refusal.rpartition('run again: ')[2]}")
    owner.site(version="v2.6").succeeded()
    assert owner.version_of() == "2.6.0"


@pytest.mark.slow
def test_a_dependant_that_a_new_torch_breaks_brings_the_old_one_back(owner):
    owner.install("rover_loose")
    assert "rover_loose no longer imports" in owner.site(version="v2.4").failures["board"]
    assert owner.version_of("rover_loose") == "1"


@pytest.mark.slow
def test_a_listed_package_that_lacks_a_library_fails(owner):
    assert "libcamera-absent.so.1: cannot open" in owner.site(packages=["rover_eye"]).failures["board"]


@pytest.mark.slow
def test_a_rollback_that_would_break_a_later_package_is_undone_and_the_advice_works(owner):
    owner.install("rover_core==1")
    owner.site(packages=["rover_core==2"]).succeeded()
    owner.install("rover_recent")

    refusal = owner.run("rollback.yml").failures["board"]
    assert "rover_recent would no longer import: AssertionError" in refusal
    assert owner.version_of("rover_recent") == "1"

    owner.board.ssh(f"yes | {refusal.rpartition('run again: ')[2]}")
    owner.run("rollback.yml").succeeded()
    assert owner.version_of("rover_core") == "1"


@pytest.mark.slow
def test_a_new_package_that_breaks_torch_without_being_its_dependency_is_undone(owner, tmp_path):
    files = {"rover_hook.pth": "import sys; sys.modules['torch.version'] = None\n"}
    wheel = make_wheel(tmp_path, "rover_hook-1-py3-none-any.whl", files)
    owner.board.write({f"{INDEX}/{wheel.name}": wheel.read_bytes()})
    assert "torch no longer imports" in owner.site(packages=["rover_hook"]).failures["board"]
    assert owner.version_of() == "2.3.0"


@pytest.mark.slow
def test_a_listed_package_that_has_lost_files_or_is_hidden_fails_with_its_own_cause(owner):
    wishes = {"packages": ["rover_web==3", "rover_arm"]}
    owner.site(**wishes).succeeded()
    owner.board.ssh(f"rm {SITE}/rover_arm/__init__.py; echo 'export PYTHONPATH=~/old' >> .profile")
    owner.pip("install --no-deps --target old rover_web==1 --no-index --find-links " + INDEX)

    failure = owner.run("verify.yml", **wishes, jetson_pytorch_python="python3").failures["board"]
    assert "rover-arm is listed, and has lost files" in failure
    assert "rover-web 1 in /home/jetson/old hides the environment's" in failure

    owner.board.ssh("rm -r old")
    owner.site(**wishes, jetson_pytorch_python="python3").succeeded()


@pytest.mark.slow
def test_a_failed_service_and_an_environment_that_is_gone_fail(owner):
    unit = f"[Service]\nUser=jetson\nExecStart={VENV}/bin/python -c \"import ctypes; ctypes.CDLL('libcudss.so.0')\"\n"
    owner.board.write({"/etc/systemd/system/robot.service": unit})
    owner.board.root("systemctl start robot; until systemctl -q is-failed robot; do sleep 0.1; done; journalctl --sync")

    assert "robot.service has failed" in owner.run("verify.yml", jetson_verify_service="robot").failures["board"]
    assert "libcudss.so.0: cannot open shared object file" in owner.checks()["service"]["reason"]
    assert owner.checks()["service"]["causes"][0]["id"] == "libcudss-missing"

    owner.board.ssh(f"cp -a {VENV}/ ~/copy && sudo rm {VENV} && sudo cp ~/copy/jetson/libraries/*/lib* /usr/lib")
    assert f"There is no environment at {VENV}" in owner.run("verify.yml").failures["board"]


@pytest.mark.slow
def test_a_login_gets_the_environment_that_was_last_asked_for(owner):
    owner.site(jetson_pytorch_venv="/opt/jetson/new").succeeded()
    assert owner.board.ssh("command -v python3").stdout == "/opt/jetson/new/bin/python3\n"
    assert "After a login, python3 is /opt/jetson/new/bin/python3" in owner.run("verify.yml").failures["board"]


@pytest.mark.slow
def test_the_guard_binds_uv_in_our_environment_only(owner, tmp_path):
    podman("cp", BUILD / "venv/tools/bin/uv", f"{owner.board.container}:/usr/local/bin/uv")
    other = make_wheel(tmp_path, "torch-9-py3-none-any.whl")
    owner.board.write({f"/srv/other/{other.name}": other.read_bytes()})
    install = "uv pip install --reinstall --no-index --find-links /srv/other 'torch>3'"

    owner.board.ssh(f"uv venv --python /usr/bin/python3 .venv && {install}")
    owner.board.ssh(f". {VENV}/bin/activate; . .venv/bin/activate; {install}")
    assert "torch==2.3.0" in owner.board.ssh(f". {VENV}/bin/activate; {install}", check=False).stderr
    assert (owner.version_of(venv=".venv"), owner.version_of()) == ("9", "2.3.0")

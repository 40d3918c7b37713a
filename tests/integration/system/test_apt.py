"""The apt module against real apt and dpkg."""

import pytest
from ansible_collections.edgeml.jetson.plugins.plugin_utils._store.store import Store, digest_of

from simulator import run
from simulator.plays import play, reach, tasks
from simulator.stand_ins.debs import build_deb, index_repository
from simulator.stand_ins.wheels import pair_entry, sha256

HOLD_LOCK = """
systemd-run --quiet --unit holder /usr/bin/python3 -c '
import fcntl, time
lock = open("/var/lib/dpkg/lock-frontend", "w")
fcntl.lockf(lock, fcntl.LOCK_EX)
open("/run/held", "w")
time.sleep({seconds})'
until [ -e /run/held ]; do sleep 0.1; done
"""
# The first time, it ends the dpkg that runs it, as a power cut would.
CUT_ONCE = "[ -e /var/cut ] || { touch /var/cut; kill -9 $PPID; }"


@pytest.fixture
def board(start, tmp_path):
    repository = tmp_path / "repository"
    repository.mkdir()
    build_deb(repository, "harmless", "1", {"/usr/share/harmless": ""})
    build_deb(repository, "nvidia-l4t-core", "36.4.7-1")
    build_deb(repository, "nvidia-l4t-kernel", "1", postinst="touch /var/kernel-configured")
    build_deb(repository, "wants-upgrade", "1", depends="nvidia-l4t-core (>= 36.4.7)")
    build_deb(repository, "wants-kernel", "1", depends="nvidia-l4t-kernel")
    build_deb(repository, "cut-off", "1", postinst=CUT_ONCE, depends="harmless")
    index_repository(repository)
    board = start("orin")
    board.write({f"/srv/extra/{path.name}": path.read_bytes() for path in repository.iterdir()})
    board.write({"/etc/apt/sources.list": "deb [trusted=yes] file:/srv/extra ./\n"})
    return board


def install(board, *names, arguments=(), **options):
    task = {"name": "apt", "edgeml.jetson.apt_packages": {"names": list(names), **options}}
    return play(tasks(task, become=True), {"board": reach(board)}, *arguments)


def status(board, package):
    return board.root(f"dpkg-query -W -f '${{db:Status-Status}} ${{Version}}' {package}", check=False).stdout


def test_predicted_applied_and_repeated(board):
    before = board.snapshot()
    predicted = install(board, "harmless", optional=["absent"], arguments=["--check"]).succeeded()
    assert (predicted.changes, predicted.result_of("apt")["installed_bytes"]) == (["apt"], 64 * 1024)
    assert "do not offer absent" in predicted.text
    assert board.snapshot() == before

    assert install(board, "harmless").succeeded().changes == ["apt"]
    assert status(board, "harmless") == "installed 1"
    assert install(board, "harmless").succeeded().changes == []


def test_l4t_packages_are_never_installed_or_upgraded(board):
    assert "would change the version of nvidia-l4t-core" in install(board, "wants-upgrade").failures["board"]
    assert "would install nvidia-l4t-kernel" in install(board, "wants-kernel").failures["board"]
    assert "do not offer nvidia.l4t.kerne.+" in install(board, "nvidia.l4t.kerne.+").failures["board"]
    assert [status(board, name) for name in ("nvidia-l4t-core", "nvidia-l4t-kernel")] == ["installed 36.4.3-1", ""]


def test_a_half_configured_kernel_is_not_finished(board):
    board.root("dpkg --unpack /srv/extra/nvidia-l4t-kernel_1_all.deb")
    assert "finish configuring nvidia-l4t-kernel (unpacked)" in install(board, "harmless").failures["board"]
    assert board.root("test -e /var/kernel-configured", check=False).returncode == 1
    assert status(board, "harmless") == ""


def test_an_install_that_was_cut_off_is_resumed(board):
    assert "apt failed" in install(board, "cut-off").failures["board"]
    assert status(board, "cut-off") == "half-configured 1"

    assert install(board).succeeded().changes == ["apt"]
    assert (status(board, "cut-off"), board.root("dpkg --audit").stdout) == ("installed 1", "")
    assert install(board, "cut-off").succeeded().changes == []


def test_a_package_that_was_cut_off_while_unpacking_is_unpacked_again(board):
    board.root("dpkg -i /srv/extra/harmless_1_all.deb; rm /usr/share/harmless")
    board.root("sed -i '/^Package: harmless/{n;s/.*/Status: install reinstreq half-installed/}' /var/lib/dpkg/status")

    install(board, "harmless").succeeded()
    assert board.root("test -e /usr/share/harmless", check=False).returncode == 0


def test_a_held_lock_is_waited_for(board):
    board.root(HOLD_LOCK.format(seconds=5))
    install(board, "harmless").succeeded()
    assert status(board, "harmless") == "installed 1"


def test_a_lock_that_stays_held_stops_the_board_before_any_change(board, tmp_path):
    board.root(HOLD_LOCK.format(seconds=900))
    before = board.snapshot()
    hosts = {"board": reach(board, jetson_pytorch_wheels=pair_entry(tmp_path, "3.10"), jetson_apt_lock_timeout=1)}

    message = play("site.yml", hosts).failures["board"]
    assert "still busy after 1 seconds: python3 (pid" in message
    assert "raise jetson_apt_lock_timeout" in message
    assert board.snapshot() == before


def test_only_our_own_holds_are_released(board):
    def held():
        return board.root("apt-mark showhold").stdout.split()

    board.root("dpkg -i /srv/extra/nvidia-l4t-kernel_1_all.deb && apt-mark hold nvidia-l4t-kernel")
    steps = {"predict": True, "hold": True, "again": True, "unset": None}
    plays = tasks(
        *(
            {"name": name, "edgeml.jetson.apt_packages": {"hold_l4t": hold}, "check_mode": name == "predict"}
            for name, hold in steps.items()
        ),
        become=True,
    )
    assert play(plays, {"board": reach(board)}).succeeded().changes == ["predict", "hold"]
    assert held() == ["nvidia-l4t-core", "nvidia-l4t-kernel"]
    assert "nvidia-l4t-core" not in board.root("apt-get update -qq; apt-get -s dist-upgrade | grep ^Inst; :").stdout

    release = {"name": "apt", "edgeml.jetson.apt_packages": {"hold_l4t": False}, "async": 300, "poll": 1}
    assert play(tasks(release, become=True), {"board": reach(board)}).succeeded().changes == ["apt"]
    assert held() == ["nvidia-l4t-kernel"]
    board.root("apt-mark hold nvidia-l4t-core")
    assert install(board, hold_l4t=False).succeeded().changes == []
    assert held() == ["nvidia-l4t-core", "nvidia-l4t-kernel"]


@pytest.mark.slow
def test_packages_from_a_bundle_keep_the_rules(board, tmp_path):
    store, platform, packages = Store(tmp_path / "bundle"), "L4T 36.4.3 on debian 12 amd64", []
    build_deb(tmp_path / "repository", "rival", "1")
    for path in (tmp_path / "repository").glob("*.deb"):
        name, version, _ = path.name.split("_")
        control = run("dpkg-deb", "--field", path).stdout + f"Size: {path.stat().st_size}\n"
        control += "Conflicts: libopencv-python\n" if name == "rival" else ""
        file = {"sha256": sha256(path), "bytes": path.stat().st_size}
        packages.append({"package": f"{name}={version}", "control": control, **file})
        store.add(path, sha256(path))
    store.write("apt", digest_of(platform), {"names": [], "optional": [], "packages": packages})
    board.root("rm -r /srv/extra")
    names = ("wants-upgrade", "wants-kernel", "rival", "absent", "cut-off")
    steps = [{"name": name, "edgeml.jetson.apt_packages": {"names": [name]}, "ignore_errors": True} for name in names]
    hosts = {"board": reach(board, jetson_offline=True, jetson_cache_dir=str(tmp_path / "bundle"))}

    outcome = play(tasks(*steps, {"name": "resume", "edgeml.jetson.apt_packages": {}}, become=True), hosts).succeeded()
    said = {data["task"]: data["res"]["msg"] for data in outcome.results("runner_on_failed")}
    assert "would change the version of nvidia-l4t-core" in said["wants-upgrade"]
    assert "would install nvidia-l4t-kernel" in said["wants-kernel"]
    assert "would remove libopencv-python" in said["rival"]
    assert "the store lacks the apt packages absent" in said["absent"]
    assert "apt failed" in said["cut-off"]
    assert [status(board, name) for name in ("cut-off", "harmless", "rival")] == ["installed 1", "installed 1", ""]

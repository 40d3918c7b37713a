"""One story in order. The last tests change the boards."""

import json

import pytest

from simulator import PROJECT, run
from simulator.dockers import start_with_docker
from simulator.fleets.system import APPLICATION, FOLDER, HOSTS, OWN_SETTINGS, PYTORCH, REGISTRY, board_named
from simulator.stand_ins.system import NANO_MODES as MODES
from simulator.stand_ins.system import REBOOTED, RUNTIME_LOG, add_firmware_tables, add_power_tools

orin, nano = map(board_named, HOSTS)


def playbook(name, *arguments, **variables):
    command = ("ansible-playbook", name, "-i", "molecule/system/inventory", "-e", json.dumps(variables), *arguments)
    done = run(*command, cwd=PROJECT, input="", check=False)
    return done.returncode, " ".join(done.stdout.split())


def reported(name):
    (board,) = (
        each for each in json.loads((FOLDER / "report/report.json").read_text())["boards"] if each["name"] == name
    )
    return board, {check["name"]: check for check in board["checks"]}


@pytest.mark.parametrize("board", [orin, nano], ids=HOSTS)
def test_the_user_runs_the_image_through_nvidias_runtime_and_has_jtop(board):
    assert board.ssh(f"docker run --rm --pull=never --entrypoint cat {APPLICATION} /marker").stdout == "first"
    assert " create " in board.root(f"cat {RUNTIME_LOG}").stdout
    assert board.ssh("jtop --version").stdout.split()[1] == ("7.2.2" if board is orin else "4.3.2")
    assert board.ssh("test -w /run/jtop.sock").returncode == 0
    assert board.root(f"test -e {REBOOTED}", check=False).returncode


def test_the_data_is_on_the_drive_where_there_is_one_and_the_owners_settings_stay():
    roots = [board.ssh("docker info -f '{{.DockerRootDir}}'").stdout.strip() for board in (orin, nano)]
    assert roots == ["/mnt/nvme/jetson/docker", "/var/lib/docker"]
    assert OWN_SETTINGS.items() <= json.loads(nano.root("cat /etc/docker/daemon.json").stdout).items()


def test_each_layer_left_the_registry_once():
    large = [f"sha256:{file.name}" for file in (FOLDER / "store/v1/files").iterdir() if file.stat().st_size > 1 << 20]
    sent = [digest for digest in REGISTRY.sent_blobs() if digest in large]
    assert len(sent) == len(set(sent)) == 3


def test_the_report_shows_docker_and_the_pending_mode():
    board, checks = reported("orin")
    assert (board["status"], board["power_mode"], board["pending_power_mode"]) == ("warning", "25W", "7W")
    assert board["facts"]["docker"]["default_runtime"] == "nvidia"
    assert "25W (7W pending)" in (FOLDER / "report/report.html").read_text()
    names = ("docker", "jtop", "power_clocks", "power_fan", "power_desktop", f"image {PYTORCH}")
    assert {checks[name]["status"] for name in names} == {"passed"}
    assert reported("nano")[1]["power_mode"]["reason"] == "MAXN"


def test_every_check_passes_in_the_image_with_a_real_torch_and_the_doctor_shows_the_rest():
    checked = orin.ssh(f"jetson-doctor --json --no-require-gpu --images {PYTORCH}", check=False)
    checks = {check["name"]: check for check in json.loads(checked.stdout)["checks"]}
    assert [name for name in checks if name.startswith("image") and name != "image_decoding"] == [f"image {PYTORCH}"]
    # All of the CPU's but openblas, magma and fp16_convolution, which this build lacks.
    assert checks[f"image {PYTORCH}"]["reason"].startswith(
        "torch 1.13.1 passed 12 checks in it, but nothing was proved"
    )
    assert (checks["docker"]["status"], checks["power_mode"]["status"]) == ("passed", "warning")
    facts = orin.ssh("jetson-doctor facts").stdout
    assert "25W; 7W is pending until a reboot" in facts
    assert "running; runtime nvidia, data in /mnt/nvme/jetson/docker" in facts
    assert orin.root("docker ps -aq").stdout == ""


def test_an_image_whose_torch_finds_no_gpu_fails_the_board():
    status, _ = playbook("verify.yml", "--limit", "orin", jetson_verify_require_gpu=True)
    assert (bool(status), reported("orin")[1][f"image {PYTORCH}: start_gpu"]["status"]) == (True, "failed")


def test_a_bundle_serves_a_new_board_once_the_registry_is_gone():
    status, said = playbook("bundle.yml", "--limit", "nano", jetson_bundle_dir=str(FOLDER / "bundle"))
    assert status == 0, said
    REGISTRY.remove()
    nano.remove()
    start_with_docker(nano, "nano", "--ip", nano.address).root(
        "dpkg --purge nvidia-container-toolkit; rm -r /srv/vendor"
    )
    add_power_tools(nano, MODES)
    add_firmware_tables(nano)
    status, said = playbook("site.yml", "--limit", "nano", jetson_offline=True, jetson_cache_dir=str(FOLDER / "bundle"))
    assert status == 0, said
    assert {reported("nano")[1][name]["status"] for name in ("docker", "jtop", f"image {APPLICATION}")} == {"passed"}

"""A virtual machine, for a real reboot and a real boot without the drive."""

import pytest

from simulator.dockers import small_image
from simulator.fleets.machine import Machine
from simulator.plays import play, reach, role, show, tasks
from simulator.stand_ins.system import CLOCKS, MASK, REBOOTED

BOOT = "cat /proc/sys/kernel/random/boot_id"


@pytest.fixture(scope="module")
def machine():
    machine = Machine()
    try:
        machine.up()
        yield machine
    finally:
        machine.down()


def roles(machine, *names, **variables):
    hosts = {"orin": reach(machine, ansible_port=machine.port, ansible_timeout=120, **variables)}
    return play(tasks(*map(role, names), show("power", "{{ ansible_facts.jetson.power }}")), hosts)


def test_a_pending_mode_is_applied_by_one_reboot_and_only_with_leave(machine):
    wishes, boot = {"jetson_power_mode": "7W", "jetson_power_clocks": True}, machine.root(BOOT).stdout
    power = roles(machine, "power", **wishes).succeeded().shown("power")["orin"]
    assert (power["mode"], power["pending_mode"], machine.root(f"{BOOT} {MASK}").stdout) == (
        "25W",
        "7W",
        f"{boot}240\n",
    )

    power = roles(machine, "power", jetson_reboot=True, **wishes).succeeded().shown("power")["orin"]
    assert (power["mode"], power["pending_mode"]) == ("7W", None)
    assert machine.root(f"cat {MASK} {CLOCKS}; test ! -e {REBOOTED}").stdout == "252\nheld for pmode:0003\n"
    second = machine.root(BOOT).stdout
    assert second != boot
    assert roles(machine, "power", jetson_reboot=True, **wishes).succeeded().changes == []
    assert machine.root(BOOT).stdout == second


def test_without_its_drive_the_board_boots_and_docker_does_not_start_afresh(machine, tmp_path):
    machine.add_drive()
    machine.root("systemctl start docker")
    with open(small_image(tmp_path).removeprefix("docker-archive:"), "rb") as archive:
        image = machine.ssh("sudo docker load -q", stdin=archive).stdout.split()[-1]
    wishes = {"jetson_docker_enabled": True, "jetson_nvme_device": "auto"}
    roles(machine, "nvme", "docker", **wishes).succeeded()

    machine.boot()
    assert machine.root("systemctl is-active docker", check=False).stdout != "active\n"
    assert machine.root("timeout 300 systemctl start docker", check=False).returncode
    assert "in fstab but not mounted" in roles(machine, "docker", jetson_docker_enabled=True).failures["orin"]
    assert machine.root("find /mnt/nvme -mindepth 1; readlink /var/lib/docker").stdout == "/mnt/nvme/jetson/docker\n"

    machine.add_drive()
    assert machine.root("systemctl is-active docker").stdout == "active\n"
    assert (
        machine.ssh(f"docker run --rm --pull=never --network none --entrypoint cat {image} /marker").stdout == "first"
    )


def test_after_an_uninstall_it_boots_as_before_and_docker_keeps_its_data(machine):
    """It takes back the two tests above too."""
    swap = "cut -d' ' -f1 /proc/swaps | tail -n+2"
    roles(machine, "swap", "cuda", jetson_swap_size="64M", jetson_swap_zram="disable").succeeded()
    assert machine.root(swap).stdout == "/mnt/nvme/jetson/swapfile\n"
    images = machine.root("docker images -q").stdout

    said = play("uninstall.yml", {"orin": reach(machine, ansible_port=machine.port, ansible_timeout=120)}).succeeded()
    assert "the power mode 7W: 25W comes back when you reboot the board" in said.text
    assert machine.root(swap).stdout == "/dev/zram0\n"

    machine.add_drive()
    assert machine.root(f"systemctl is-system-running; {swap}; cat {MASK}").stdout == "running\n/dev/zram0\n240\n"
    assert machine.root("systemctl start docker; docker images -q; ls /mnt/nvme/jetson").stdout == f"{images}docker\n"

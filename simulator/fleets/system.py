"""Starts and removes the boards and the registry of the scenario system."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import yaml

from simulator import PROJECT
from simulator.board import STATE, Board
from simulator.dockers import DOCKER_ACCESS, Registry, prepare, small_image, start_with_docker, torch_image
from simulator.downloads.interpreter import private_python
from simulator.stand_ins.system import NANO_MODES, add_firmware_tables, add_power_tools
from simulator.stand_ins.wheels import pair_entry

HOSTS = yaml.safe_load((PROJECT / "molecule/system/inventory/hosts.yml").read_text())["jetsons"]["hosts"]
FOLDER = STATE / "system"
REGISTRY = Registry("system-registry", "10.88.77.60", home=STATE / "system-home")
APPLICATION, PYTORCH = "registry.invalid/robot/app:1", "nvcr.io/nvidia/pytorch:25.06-py3-igpu"
OWN_SETTINGS = {"log-driver": "local"}


def board_named(name):
    board = Board(f"system-{name}")
    board.address = HOSTS[name]["ansible_host"]
    return board


def _start_orin():
    """Flashed from a host, and so without Docker. A volume stands in for its drive."""
    orin = board_named("orin")
    prepare(orin.start("orin", *DOCKER_ACCESS, "--ip", orin.address, "--volume", "/mnt/nvme"))
    orin.write({"/etc/fstab": "/dev/nvme0n1p1 /mnt/nvme ext4 nofail 0 0\n"})
    add_power_tools(orin)
    add_firmware_tables(orin)


def _start_nano():
    """From an SD card image, which has Docker."""
    nano = board_named("nano")
    start_with_docker(nano, "nano", "--ip", nano.address).write({"/etc/docker/daemon.json": json.dumps(OWN_SETTINGS)})
    add_power_tools(nano, NANO_MODES)
    add_firmware_tables(nano)


def up():
    down()
    REGISTRY.start().push(torch_image(), PYTORCH)
    with tempfile.TemporaryDirectory() as folder:
        REGISTRY.push(small_image(Path(folder)), APPLICATION)
    wheels = [pair_entry(FOLDER / "nano", "3.6", cuda="10.2"), pair_entry(FOLDER / "orin", "3.10")]
    (FOLDER / "files.json").write_text(json.dumps({"python": private_python(), "wheels": wheels}))
    _start_orin()
    _start_nano()


def down():
    for board in (REGISTRY, *map(board_named, HOSTS)):
        board.remove()
    shutil.rmtree(FOLDER, ignore_errors=True)


if __name__ == "__main__":
    {"up": up, "down": down}[sys.argv[1]]()

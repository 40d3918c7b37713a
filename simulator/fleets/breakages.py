"""A board with a real torch, and copies of it that are each broken as owners have broken theirs."""

import argparse
import shutil
from pathlib import Path
from typing import NamedTuple

from simulator import podman
from simulator.board import STATE, TRUST_STORE, Board
from simulator.downloads.cuda_tools import compile_extension
from simulator.downloads.real_torch import torch_python
from simulator.plays import VENV

FOLDER = STATE / "broken"
IMAGE = "localhost/edgeml-jetson-healthy"
SITE = f"{VENV}/lib/python3.10/site-packages"
# The index has no CPU-only torch for x86-64, so conda-forge's build stands where that wheel would.
CPU_BUILD = "/srv/cpu/lib/python3.10/site-packages"
UNGUARDED_PIP = f"PIP_CONFIG_FILE=/dev/null pip install --cert {TRUST_STORE} --no-deps"
UNIT = "printf '[Service]\\nUser=jetson\\n{}\\n' | sudo tee /etc/systemd/system/robot.service"


class Breakage(NamedTuple):
    command: str
    variables: dict


BREAKAGES = {
    "cpu-only": Breakage(
        f"cd {SITE} && rm -r torch torchvision && ln -s {CPU_BUILD}/torch {CPU_BUILD}/torchvision .", {}
    ),
    "other-torchvision": Breakage(f"{UNGUARDED_PIP} torchvision==0.15.2", {}),
    "missing-library": Breakage(f"rm {SITE}/torch/lib/libgomp*", {}),
    "numpy-2": Breakage(f"{UNGUARDED_PIP} numpy==2.2.6", {}),
    "shadowed": Breakage(
        f"mkdir old && ln -s {CPU_BUILD}/torch{{,vision}} old && echo 'export PYTHONPATH=~/old' >> .bashrc",
        {},
    ),
    "other-gpu": Breakage(f"cp /srv/kernels/for_hopper.so {SITE}", {"jetson_verify_packages": "for_hopper"}),
    "crashing": Breakage(
        f"echo 'import ctypes; ctypes.string_at(0)' > {SITE}/camera.py", {"jetson_verify_packages": "camera"}
    ),
    "hanging": Breakage(
        f"echo 'import threading; threading.Event().wait()' > {SITE}/lidar.py",
        {"jetson_verify_packages": "lidar", "jetson_verify_timeout": 90},
    ),
    "bare-service": Breakage(UNIT.format("ExecStart=/usr/bin/python3 robot.py"), {"jetson_verify_service": "robot"}),
    "sound-service": Breakage(
        UNIT.format(f"EnvironmentFile={VENV}/jetson/service.env\\nExecStart=/usr/bin/env python robot.py")
        + f" && cp /srv/kernels/for_orin.so {SITE}",
        {"jetson_verify_service": "robot", "jetson_verify_packages": "for_orin"},
    ),
}
ADDRESSES = {name: f"10.88.77.{number}" for number, name in enumerate(["healthy", *BREAKAGES], 20)}


def board_named(name):
    board = Board(name)
    board.address = ADDRESSES[name]
    return board


def up():
    down()
    (FOLDER / "data").mkdir(parents=True)
    Board("healthy").start("orin", "--ip", ADDRESSES["healthy"], "--volume", f"{FOLDER}/data:/var/lib/jetson")


def spoil():
    """Each copy sees the installed environment through an overlay of its own."""
    for name, arch in (("for_hopper", "sm_90"), ("for_orin", "sm_87")):
        compile_extension(FOLDER / "kernels", name, [arch])
    cpu_build = Path(torch_python("1.13-cpu-3.10")).parents[1]
    volumes = (f"{FOLDER}/data:/var/lib/jetson:O", f"{FOLDER}/kernels:/srv/kernels:ro", f"{cpu_build}:/srv/cpu:ro")
    podman("commit", Board("healthy").container, IMAGE)
    for name, breakage in BREAKAGES.items():
        options = ("--ip", ADDRESSES[name], *(f"--volume={volume}" for volume in volumes))
        Board(name).remove()
        Board(name).start("orin", *options, saved_image=IMAGE).ssh(breakage.command)


def down():
    for name in ADDRESSES:
        Board(name).remove()
    podman("rmi", "--ignore", IMAGE)
    shutil.rmtree(FOLDER, ignore_errors=True)


if __name__ == "__main__":
    commands = {command.__name__: command for command in (up, spoil, down)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=commands)
    commands[parser.parse_args().command]()

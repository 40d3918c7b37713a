"""Simulated boards that can compile. The real nvcc of CUDA 12.6 stands in for that of each JetPack."""

import fcntl

from simulator import podman
from simulator.board import STATE, Board
from simulator.downloads.cuda_tools import toolkit
from simulator.images import image
from simulator.plays import VENV, play, reach, tasks

MOUNT = "/opt/real-cuda"
CALLS = "/var/tmp/nvcc-calls"
TOOLKITS = {"nano": "10.2", "xavier": "11.4", "orin": "12.6"}
NVCC = f'#!/bin/sh\necho "$*" >> {CALLS}\nexec {MOUNT}/bin/nvcc "$@"\n'
TOOLS = "build-essential libjpeg-dev libpng-dev zlib1g-dev"


def add_nvcc(board, model):
    version = TOOLKITS[model]
    home, package = f"/usr/local/cuda-{version}", f"cuda-toolkit-{version.replace('.', '-')}"
    board.root(f"[ -d {home} ] || dpkg -i /srv/vendor/{package}_*.deb; install -m 666 /dev/null {CALLS}")
    board.write({f"{home}/bin/nvcc": NVCC})
    board.root(f"ln -sfn {MOUNT}/targets/x86_64-linux/include {home}/include")


def _image_with_compiler(model):
    tag = image(model).replace(f"-{model}:", f"-{model}-builder:")
    STATE.mkdir(parents=True, exist_ok=True)
    with open(STATE / f"{model}-builder.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if podman("image", "exists", tag, check=False).returncode:
            with Board() as board:
                board.start(model).root(f"apt-get update && apt-get install -y --no-install-recommends {TOOLS}")
                podman("commit", board.container, tag)
    return tag


def start_builder(board, model, *options, cuda=None, is_fresh=False):
    """A fresh one has no compiler yet. cuda is a toolkit with more than nvcc in it."""
    saved = None if is_fresh else _image_with_compiler(model)
    board.start(model, "--volume", f"{cuda or toolkit()}:{MOUNT}:ro", *options, saved_image=saved)
    add_nvcc(board, model)
    return board


def compiles(board, source="kernel.cu"):
    """How often this board's nvcc has compiled that file."""
    return sum(source in line for line in board.root(f"cat {CALLS}").stdout.splitlines())


def gpu_code(board, *packages):
    """What binary_info finds in each installed package."""
    site_packages = board.root(f"echo {VENV}/lib/python*/site-packages").stdout.strip()
    steps = [{"name": name, "edgeml.jetson.binary_info": {"path": f"{site_packages}/{name}"}} for name in packages]
    outcome = play(tasks(*steps), {"board": reach(board)}).succeeded()
    return {name: outcome.result_of(name)["sass"] for name in packages}

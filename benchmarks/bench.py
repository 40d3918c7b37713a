"""Fresh boards behind the benchmark's uplink, and the ways to install one torch on them."""

import json
import os
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

from benchmarks.measuring import seconds
from benchmarks.uplink import uplink
from simulator import BUILD, PROJECT, podman, run, write_tree
from simulator.board import Board, login
from simulator.stand_ins.wheels import sha256

BITS_PER_SECOND = 50_000_000
BASELINES = PROJECT / "benchmarks/baselines"
BOUNDS = ["numpy<1.24", "pillow<10"]
ONE_WHEEL = {"torch": "1.7.1", "torchvision": "0.8.2", "pip": "24.0"}
CUDA_AS_DEPENDENCIES = {"torch": "2.0.1", "torchvision": "0.15.2", "pip": "24.0"}


def fetch_wheels(versions, wheels):
    wanted = [
        *(f"{name}=={version}" for name, version in versions.items()),
        *BOUNDS,
        "setuptools",
        "packaging",
        "importlib-metadata",
    ]
    target = ["--python-version=3.8", "--only-binary=:all:", "--platform=manylinux2014_x86_64"]
    run(BUILD / "venv/tools/bin/pip", "download", *target, "--dest", wheels, *wanted)
    return {name: next(wheels.glob(f"{name}-{version}-*.whl")).name for name, version in versions.items()}


class Bench:
    def __init__(self, folder, origin, wheels, versions):
        files = fetch_wheels(versions, wheels)
        self.folder, self.origin, self.files = folder, origin, files
        pair = {
            name: {"url": f"{origin.url}/{files[name]}", "sha256": sha256(wheels / files[name])}
            for name in ("torch", "torchvision")
        }
        self.variables = {
            **login(),
            "ansible_python_interpreter": "/usr/bin/python3",
            "jetson_pytorch_wheels": [{**pair, "cuda": "bundled", "apt": ["libopenblas0"], "constraints": BOUNDS}],
            "jetson_cache_dir": str(folder / "store"),
            "jetson_report_dir": str(folder / "report"),
            "jetson_swap_size": 0,  # A container cannot have a swap file of its own.
            "jetson_verify_require_gpu": False,
            **{"origin": origin.url, **files, **{f"{name}_version": version for name, version in versions.items()}},
        }
        self.pip_settings = f"[global]\nindex-url = {origin.url}/simple\ntrusted-host = {origin.server_address[0]}\n"
        write_tree(
            folder, {"pip.conf": self.pip_settings, "ssh": f'#!/bin/sh\necho >> {folder}/calls\nexec ssh "$@"\n'}
        )
        environment = {name: value for name, value in os.environ.items() if not name.startswith("PIP_")}
        environment.update(PIP_CONFIG_FILE=str(folder / "pip.conf"), ANSIBLE_SSH_EXECUTABLE=str(folder / "ssh"))
        self.place = {"cwd": PROJECT, "env": environment}  # Both playbooks get the checkout's ansible.cfg.

    @contextmanager
    def fresh_boards(self, count):
        shutil.rmtree(self.folder / "store", ignore_errors=True)
        with ExitStack() as stack:
            boards = [stack.enter_context(Board()).start("xavier") for _ in range(count)]
            files = {f"/srv/{name}": (BASELINES / name).read_text() for name in ("check.py", "forum.sh")}
            for board in boards:
                board.write({**files, "/etc/pip.conf": self.pip_settings})
            os.sync()
            yield boards

    def command(self, playbook, boards, *arguments):
        hosts = {f"board-{number}": {"ansible_host": board.address} for number, board in enumerate(boards)}
        (self.folder / "hosts.json").write_text(json.dumps({"jetsons": {"hosts": hosts, "vars": self.variables}}))
        return ["ansible-playbook", str(playbook), "-i", str(self.folder / "hosts.json"), *arguments]

    def play(self, playbook, boards, *arguments):
        """Its seconds, its calls of ssh, and whether it changed anything."""
        (self.folder / "calls").write_text("")
        command, done = self.command(playbook, boards, *arguments), []
        taken = seconds(lambda: done.append(run(*command, input="", **self.place)))
        return taken, len((self.folder / "calls").read_text()), "changed=0 " not in done[0].stdout

    def install(self, boards):
        """Its seconds, and the bytes that came from the origin."""
        before = self.origin.line.sent
        return self.play("site.yml", boards)[0], self.origin.line.sent - before

    def script(self, boards):
        command = " ".join(["/srv/forum.sh", self.origin.url, *self.files.values()])
        with ThreadPoolExecutor(len(boards)) as pool:
            return seconds(lambda: list(pool.map(lambda board: board.ssh(command), boards)))


@contextmanager
def bench_behind_the_uplink(versions):
    wheels = BUILD / f"benchmark/torch-{versions['torch']}"
    wheels.mkdir(parents=True, exist_ok=True)
    gateway = json.loads(podman("network", "inspect", "podman").stdout)[0]["subnets"][0]["gateway"]
    with ExitStack() as stack:
        stack.enter_context(Board()).start("xavier")  # The bridge has its address only while a container runs.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=wheels.parent)))
        yield Bench(folder, stack.enter_context(uplink(wheels, gateway, BITS_PER_SECOND)), wheels, versions)

"""A board that site.yml has set up, saved once, so that each test starts from a copy of its own."""

import json
import uuid
from dataclasses import dataclass
from pathlib import Path

import pytest

from simulator import BUILD, podman, run
from simulator.board import Board
from simulator.plays import VENV, play, reach
from simulator.stand_ins.wheels import library_archive, make_wheel, pair_entry

SITE = f"{VENV}/lib/python3.10/site-packages"
STORAGE = "/var/lib/jetson/envs/pytorch"
INDEX = "/srv/index"
NEEDS_OF_THE_PAIR = ("numpy<2", "packaging", "pillow", "setuptools", "typing-extensions")
# What the board's pip finds, beside the pair's own needs: by name and version, the code and the requirements.
OFFERED = {
    "rover_web-3": ("import rover_core", ["rover_core"]),
    "rover_web-2": ("from rover_core import dropped_since", ["rover_core"]),
    "rover_web-1": ("import rover_core", ["rover_core"]),
    "rover_core-2": ("", []),
    "rover_core-1": ("", []),
    "rover_arm-1": ("", []),
    "rover_eye-1": ("import ctypes; ctypes.CDLL('libcamera-absent.so.1')", []),
    "rover_motor-1": ("open('/tmp/motors-started', 'w')", []),
    "rover_pinned-1": ("import torch; assert torch.__version__ == '2.3.0'", ["torch==2.3.0"]),
    "rover_loose-1": ("import torch; assert torch.__version__ == '2.3.0'", ["torch"]),
    "rover_recent-1": ("import rover_core; assert rover_core.__version__ == '2'", ["rover_core"]),
    "rover_modern-1": ("", ["torch>=2.6"]),
}


def entries_in(folder):
    """2.3 is the default. Each needs an extra library, 2.6 brings a dependency, and 2.5 does not import."""
    library = {"libraries": [{"path": str(library_archive(folder, "libcusparse_lt.tar.xz", "libcusparseLt.so.0"))}]}
    needs = {"2.3.0": {}, "2.4.0": {}, "2.6.0": {"requires": ["typing-extensions", "rover_core"]}}
    needs["2.5.0"] = {"files": {"torch/__init__.py": "raise ImportError('broken build')"}}
    return [
        {**pair_entry(folder / version, "3.10", version, needs=["libcusparseLt.so.0"], **options), **library}
        for version, options in needs.items()
    ]


def _published(folder):
    tags = ("--python-version=3.10", "--only-binary=:all:", "--platform=manylinux2014_x86_64")
    run(BUILD / "venv/tools/bin/pip", "download", "--no-deps", *tags, "--dest", folder, *NEEDS_OF_THE_PAIR)
    return folder.iterdir()


def offer(board, folder):
    for title, (code, requires) in OFFERED.items():
        name, version = title.split("-")
        files = {f"{name}/__init__.py": f"{code}\n__version__ = {version!r}\n"}
        wheel = make_wheel(folder, f"{title}-py3-none-any.whl", files, requires)
        board.write({f"{INDEX}/{wheel.name}": wheel.read_bytes()})
    board.write({f"{INDEX}/{wheel.name}": wheel.read_bytes() for wheel in _published(folder / "published")})
    # Without the public index, where anyone can publish under these names.
    board.write({"/etc/xdg/pip/pip.conf": f"[global]\nno-index = true\nfind-links = {INDEX}\n"})


@dataclass
class Owner:
    """What the owner of one board can do with it."""

    board: Board
    entries: list
    folder: Path

    def host(self, **variables):
        usual = {"jetson_pytorch_wheels": self.entries, "jetson_swap_size": 0, "jetson_report_dir": str(self.folder)}
        return reach(self.board, **{**usual, **variables})

    def run(self, playbook="site.yml", *arguments, version=None, packages=(), **variables):
        wishes = {"jetson_pytorch_version": version, "jetson_pytorch_packages": list(packages)}
        return play(playbook, {"board": self.host(**wishes, **variables)}, *arguments)

    def site(self, *arguments, **wishes):
        return self.run("site.yml", *arguments, **wishes)

    def checks(self):
        with open(f"{self.folder}/report.json") as file:
            return {check["name"]: check for check in json.load(file)["boards"][0]["checks"]}

    def python(self, program, venv=VENV):
        return self.board.ssh(f"{venv}/bin/python -c '{program}'").stdout.strip()

    def version_of(self, module="torch", venv=VENV):
        return self.python(f"import {module}; print({module}.__version__)", venv)

    def pip(self, arguments):
        """By hand, and past the guard."""
        self.board.ssh(f"PIP_CONFIG_FILE=/dev/null {VENV}/bin/pip {arguments}")

    def install(self, *requirements):
        self.pip(f"install --no-index --find-links {INDEX} {' '.join(requirements)}")

    def send_torch(self, version):
        (entry,) = (entry for entry in self.entries if f"torch-{version}" in entry["torch"]["path"])
        path = f"/srv/{entry['torch']['path'].rpartition('/')[2]}"
        with open(entry["torch"]["path"], "rb") as wheel:
            self.board.write({path: wheel.read()})
        return path

    def swap_torch(self, version):
        self.pip(f"install --no-deps --force-reinstall {self.send_torch(version)}")


@pytest.fixture(scope="session")
def _saved_board(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    entries, image = entries_in(folder), f"localhost/edgeml-jetson-installed:{uuid.uuid4().hex[:8]}"
    try:
        with Board() as board:
            offer(board.start("orin"), folder / "index")
            Owner(board, entries, folder).site().succeeded()
            podman("commit", board.container, image)
        yield image, entries
    finally:
        podman("rmi", "--ignore", "--force", image)


@pytest.fixture
def another_owner(_saved_board, start, tmp_path):
    image, entries = _saved_board
    return lambda *options: Owner(start("orin", *options, saved_image=image), entries, tmp_path)


@pytest.fixture
def owner(another_owner):
    return another_owner()

"""The guide and the how-to pages, typed into a checkout as they stand, but for what only a real board has."""

import json
import os
import re
import shlex

import pexpect
import pytest

from simulator import BUILD, PROJECT, write_tree
from simulator.board import ANY_HOST_KEY, KEY
from simulator.dockers import Registry, small_image, start_with_docker
from simulator.images import SUDO_PASSWORD
from simulator.loops import DiskBoard
from simulator.plays import VENV, reach
from tests.support.installed import entries_in, offer

IMAGE = "registry.invalid/robot/app:1"
PAGES = {"packages", "version", "ssd", "docker", "no-network", "upgrade", "remove"}


class Reader:
    def __init__(self, folder, board):
        self.folder, self.board = folder / "checkout", board
        self.variables = {name: value for name, value in os.environ.items() if not name.startswith("ANSIBLE_")}
        self.variables |= {"XDG_CACHE_HOME": str(folder / "cache"), "ANSIBLE_TIMEOUT": "60", "TERM": "dumb"}
        self.variables["PATH"] = f"{BUILD}/venv/dev/bin:{os.environ['PATH']}"
        self.simulated = {"jetson_pytorch_wheels": entries_in(folder), "jetson_swap_size": 0}
        self.folder.mkdir()
        for path in (*PROJECT.glob("*.yml"), *(PROJECT / name for name in ("ansible.cfg", "playbooks", "collections"))):
            (self.folder / path.name).symlink_to(path)
        self.meet(board, "jetsons")

    def meet(self, board, inventory):
        offer(board, self.folder.parent / "index")
        own = json.dumps(reach(board, **self.simulated, ansible_user="owner"))
        write_tree(self.folder, {inventory: f"{board.address}\n", f"host_vars/{board.address}.json": own})

    def follow(self, page, **instead):
        """Saves each block that names its file, and runs those that call Ansible. Returns what they print."""
        text = (PROJECT / f"docs/{page}.md").read_text().partition("## On the board itself")[0]
        ssh = shlex.join(["ssh", "-i", str(KEY), *ANY_HOST_KEY, f"owner@{self.board.address}"])
        for old, new in {"ssh nvidia@192.168.55.1": ssh, "192.168.55.1": self.board.address, **instead}.items():
            text = text.replace(old, new)
        write_tree(self.folder, dict(re.findall(r"(?s)```(?:yaml|text)\n# (\S+)\n(.*?)```", text)))
        blocks = re.findall(r"(?s)```sh\n(.*?)```", text)
        script = "".join(block for block in blocks if "ansible-playbook" in block or ssh in block)
        prompts = {"BECOME password": f"{SUDO_PASSWORD}\n"}
        place = {"cwd": self.folder, "env": self.variables, "encoding": "utf-8"}
        output, status = pexpect.run(shlex.join(["sh", "-ec", script]), 1500, True, prompts, **place)
        print(output)
        assert status == 0, output
        return " ".join(re.sub(r"\x1b\[[0-9;]*m", "", output).split())

    def version_of(self, module):
        return self.board.ssh(f"python3 -c 'import {module}; print({module}.__version__)'", "owner").stdout.strip()


@pytest.fixture
def reader(tmp_path):
    with DiskBoard() as board:
        yield Reader(tmp_path, start_with_docker(board))


def test_no_page_is_left_out():
    assert {page.stem for page in PROJECT.glob("docs/how-to/*.md")} == PAGES


def test_from_the_first_run_to_the_removal(reader):
    assert reader.follow("start").endswith("2.3.0")
    reader.follow("how-to/packages", ultralytics="rover_web")
    assert reader.version_of("rover_web") == "3"
    assert "change torch from 2.3.0 to 2.4.0" in reader.follow("how-to/upgrade", **{"v2.8": "v2.4"})
    assert reader.version_of("torch") == "2.3.0"
    reader.follow("how-to/version", **{"v2.8": "v2.4"})
    assert reader.version_of("torch") == "2.4.0"
    reader.follow("how-to/remove")
    assert reader.board.root(f"ls -d {VENV}", check=False).returncode


def test_a_drive_and_then_docker(reader, tmp_path):
    reader.follow("how-to/ssd", **{"device: auto": f"device: {reader.board.add_disk(4096).path}"})
    assert reader.board.root(f"realpath {VENV}").stdout.startswith("/mnt/nvme/")
    with Registry() as registry:
        registry.start().push(small_image(tmp_path / "image"), IMAGE)
        reader.variables["HOME"] = str(registry.home)
        said = reader.follow("how-to/docker", **{"[pytorch]": f"[{IMAGE}]"})
    assert IMAGE.replace(":", " ") in said.rpartition("REPOSITORY")[2]


def test_from_the_lab_to_the_field(reader):
    reader.meet(reader.board, "lab")
    with DiskBoard() as board:
        reader.meet(board.start("orin"), "field")
        board.root("rm -r /srv/index /etc/apt/sources.list.d")
        reader.follow("how-to/no-network")
        reader.board = board
        assert reader.version_of("torch") == "2.3.0"

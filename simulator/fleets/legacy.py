"""Starts and removes the boards of the scenario legacy."""

import argparse
import json
import shutil

import yaml

from simulator import PROJECT
from simulator.board import STATE, Board
from simulator.demo import REAL_PAIR
from simulator.downloads.interpreter import private_python

FOLDER = STATE / "legacy"
INVENTORY = yaml.safe_load((PROJECT / "molecule/legacy/inventory/hosts.yml").read_text())
HOSTS = {**INVENTORY["jetsons"]["hosts"], **INVENTORY["unaided"]["hosts"]}
PAIR_FOR_3_6 = {
    "cuda": "bundled",
    "torch": {"filename": "torch-1.4.0-cp36-cp36m-manylinux1_x86_64.whl", "index": True},
    "torchvision": {"filename": "torchvision-0.5.0-cp36-cp36m-manylinux1_x86_64.whl", "index": True},
}


def board_named(name):
    board = Board(f"legacy-{name}")
    board.address = HOSTS[name]["ansible_host"]
    return board


def up():
    down()
    FOLDER.mkdir(parents=True)
    (FOLDER / "files.json").write_text(json.dumps({"python": private_python(), "wheels": [PAIR_FOR_3_6, REAL_PAIR]}))
    for name, variables in HOSTS.items():
        board_named(name).start(name.removesuffix("-unaided"), "--ip", variables["ansible_host"])


def down():
    for name in HOSTS:
        board_named(name).remove()
    shutil.rmtree(FOLDER, ignore_errors=True)


if __name__ == "__main__":
    commands = {command.__name__: command for command in (up, down)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=commands)
    commands[parser.parse_args().command]()

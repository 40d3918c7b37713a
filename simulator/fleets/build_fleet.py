"""Starts and removes the boards of the scenario build."""

import json
import shutil
import sys

import yaml

from simulator import PROJECT
from simulator.board import STATE, Board
from simulator.builders import start_builder
from simulator.stand_ins.sample_wheels import sample_source
from simulator.stand_ins.wheels import pair_entry

HOSTS = yaml.safe_load((PROJECT / "molecule/build/inventory/hosts.yml").read_text())["jetsons"]["hosts"]
FOLDER = STATE / "build"


def up():
    down()
    entries = [pair_entry(FOLDER, "3.8", "2.1.0", "11.4"), pair_entry(FOLDER, "3.10")]
    (FOLDER / "wheels.json").write_text(json.dumps([{**each, "torchvision": {"tag": "v0.18.0"}} for each in entries]))
    sample_source(FOLDER / "vision")
    for name, variables in HOSTS.items():
        start_builder(Board(name), name.partition("-")[0], "--ip", variables["ansible_host"], is_fresh=True)


def down():
    for name in HOSTS:
        Board(name).remove()
    shutil.rmtree(FOLDER, ignore_errors=True)


if __name__ == "__main__":
    {"up": up, "down": down}[sys.argv[1]]()

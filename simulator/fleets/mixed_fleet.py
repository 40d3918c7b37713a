"""Starts and removes the boards and the origin of the scenario fleet."""

import shutil
import sys

import yaml

from simulator import PROJECT
from simulator.__main__ import start_origin
from simulator.board import STATE, Board

HOSTS = yaml.safe_load((PROJECT / "molecule/fleet/inventory/hosts.yml").read_text())["jetsons"]["hosts"]
JETSONS = ("xavier-a", "orin-a", "orin-b")
FOLDER = STATE / "fleet"
ORIGIN = Board("fleet-origin")


def up():
    down()
    start_origin(ORIGIN, "10.88.77.50", FOLDER)
    for name in JETSONS:
        Board(name).start(name.partition("-")[0], "--ip", HOSTS[name]["ansible_host"])
    device_tree = ("Raspberry Pi 5", ["raspberrypi,5-model-b", "brcm,bcm2712"])
    Board("raspberry").start("orin", "--ip", HOSTS["raspberry"]["ansible_host"], device_tree=device_tree)


def down():
    for board in (ORIGIN, *map(Board, HOSTS)):
        board.remove()
    shutil.rmtree(FOLDER, ignore_errors=True)


if __name__ == "__main__":
    {"up": up, "down": down}[sys.argv[1]]()

"""Starts and removes the boards of inventories/simulated."""

import argparse
import json
import shutil

import yaml

from simulator import PROJECT, podman
from simulator.board import STATE, Board
from simulator.downloads.interpreter import private_python
from simulator.images import LABEL, LIMITS, image
from simulator.models import MODELS
from simulator.stand_ins.gpu_packages import LINES, offer_tensorrt, package_rows, widen_cv2
from simulator.stand_ins.wheels import rehosted_entry

HOSTS = yaml.safe_load((PROJECT / "inventories/simulated/hosts.yml").read_text())["jetsons"]["hosts"]
FOLDER = STATE / "simulated"
ORIGIN = Board("origin")
ORIGIN_ADDRESS = "10.88.77.10"


def start_origin(origin, address, folder, lines=()):
    """Serves stand-ins for the JetPack 5 and 6 defaults and those lines' GPU packages, listed in wheels.json."""
    entries = [rehosted_entry(version, folder / "origin", f"http://{address}") for version in ("2.1.0a0", "2.5.0a0")]
    entries += [row for line in lines for row in package_rows(line, folder / "origin", f"http://{address}")]
    (folder / "wheels.json").write_text(json.dumps(entries))
    podman(
        *("run", "--detach", "--name", origin.container, "--label", LABEL, *LIMITS, "--ip", address),
        *("--volume", f"{folder}/origin:/srv/origin:ro", "--workdir", "/srv/origin"),
        *(image("orin"), "python3", "-m", "http.server", "80"),
    )


def start_board(board, model, *options):
    """With what an application needs of JetPack."""
    line = MODELS[model].l4t.partition(".")[0]
    offer_tensorrt(board.start(model, *options), line)
    widen_cv2(board)
    return board


def up():
    down()
    start_origin(ORIGIN, ORIGIN_ADDRESS, FOLDER, LINES)
    (FOLDER / "python.json").write_text(json.dumps(private_python()))
    for name, variables in HOSTS.items():
        board = start_board(Board(name), name, "--ip", variables["ansible_host"])
        (FOLDER / f"{name}.json").write_text(json.dumps(sorted(board.snapshot())))


def unchanged():
    """Apart from the private interpreter, without which check mode cannot run."""
    for name in HOSTS:
        difference = Board(name).snapshot() ^ set(json.loads((FOLDER / f"{name}.json").read_text()))
        difference = {line for line in difference if not line.startswith("/usr/local/lib/edgeml-jetson-python")}
        if difference:
            raise SystemExit(f"{name} has changed since it was started:\n" + "\n".join(sorted(difference)[:40]))


def down():
    for board in (ORIGIN, *map(Board, HOSTS)):
        board.remove()
    shutil.rmtree(FOLDER, ignore_errors=True)


def build(*models):
    for model in models:
        image(model)


def purge():
    """Remove every container and image that these tests have made."""
    for listing, removal in (("ps", ("rm", "--time=0")), ("images", ("rmi", "--ignore"))):
        for identifier in podman(listing, "--all", "--quiet", "--filter", f"label={LABEL}").stdout.split():
            podman(*removal, "--force", identifier)


if __name__ == "__main__":
    commands = {command.__name__: command for command in (up, unchanged, down, build, purge)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=commands)
    parser.add_argument("models", nargs="*")
    arguments = parser.parse_args()
    commands[arguments.command](*arguments.models)

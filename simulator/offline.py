"""A board, and a controller, with no network."""

import os
import tempfile

from simulator import BUILD, podman, run, write_tree
from simulator.plays import play, reach


def cut_off(board):
    """It loses every route, and the apt source on its own disk."""
    pid = podman("inspect", "--format", "{{.State.Pid}}", board.container).stdout.strip()
    run("nsenter", "--net", "--target", pid, "ip", "route", "flush", "table", "main")
    board.root("rm -r /srv/vendor; echo > /etc/resolv.conf")
    assert "Failed to fetch" in board.root("apt-get -oAcquire::Retries=0 update 2>&1", check=False).stdout
    return pid


def offline_play(playbook, board, pid, variables, *arguments, core="dev"):
    """The controller runs inside the board's own network namespace, so it has no way out either."""
    with tempfile.TemporaryDirectory() as folder:
        real = BUILD / f"venv/{core}/bin/ansible-playbook"
        write_tree(folder, {"ansible-playbook": f'#!/bin/sh\nexec nsenter --net --target {pid} {real} "$@"\n'})
        path = {"PATH": f"{folder}:{os.environ['PATH']}"}
        return play(playbook, {"field": reach(board, **variables)}, *arguments, variables=path)

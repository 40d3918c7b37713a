"""Logins that print, which sftp and scp cannot bear."""

import pytest

from simulator.board import login
from simulator.downloads.interpreter import private_python
from simulator.images import SUDO_PASSWORD
from simulator.plays import VENV, play, reach
from simulator.stand_ins.wheels import pair_entry

TALK = r"""
echo 'echo "[INFO] from a profile"' > /etc/profile.d/talk.sh
sed -i '1i . /etc/profile.d/talk.sh; echo also on stderr >&2; printf "Gr\\\\374\\\\337e\\\\n"' /home/owner/.bashrc
"""


@pytest.mark.parametrize(
    ("model", "python", "core", "pipelining"),
    [
        ("xavier", "3.8", "dev", "false"),
        pytest.param("nano", "3.6", "core-2.16", "false", marks=pytest.mark.slow),
        pytest.param("nano", "3.6", "core-2.16", "true", marks=pytest.mark.slow),
        pytest.param("nano", "3.6", "core-newest", "false", marks=pytest.mark.slow),
    ],
)
def test_files_travel_both_ways_past_a_login_that_prints(start, tmp_path, model, python, core, pipelining):
    board = start(model)
    board.root(TALK)
    variables = {
        **login("owner"),
        "ansible_become_password": SUDO_PASSWORD,
        "jetson_bootstrap_python": private_python() if core == "core-newest" else None,
        "jetson_cache_dir": str(tmp_path / "store"),  # An empty one, so that the dependencies are fetched.
        "jetson_pytorch_wheels": [pair_entry(tmp_path, python, cuda=None)],
    }
    hosts = {"board": reach(board, **{name: value for name, value in variables.items() if value})}

    outcome = play("site.yml", hosts, core=core, variables={"ANSIBLE_PIPELINING": pipelining}).succeeded()

    assert "Resolving the Python dependencies" in outcome.text
    assert board.root(f"{VENV}/bin/python -c 'import torch, torchvision; print(torch.__version__)'").stdout == "2.3.0\n"

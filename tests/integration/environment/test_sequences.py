"""Seeded sequences of wishes, hand edits, kills and rollbacks. A run that passes must have told the truth."""

import random

import pytest

from simulator.cuts import arm, has_reached, install_hook
from simulator.plays import VENV, play
from tests.support.installed import SITE

pytest_plugins = ["tests.support.installed"]
QUICK_SEEDS, SLOW_SEEDS = range(2), range(2, 22)
VERSIONS = (None, "2.3.0", "2.4.0", "2.5.0", "2.6.0")
PACKAGES = ([], ["rover_web==1"], ["rover_web==2"], ["rover_web==3", "rover_arm==1"], ["rover_core==1"])
HOPELESS = ("2.5.0", "rover_web==2")  # Neither imports.
MOMENTS = (
    "os.mkdir scratch",
    "os.link pending/files",
    "open site-packages/torch/version.py",
    "open rover_web/__init__",
)
MOMENTS += ("os.rename .jetson-constraints", "os.rename restore/pending")
EDITS = (
    f"echo 'tampered = True' >> {SITE}/torch/version.py",
    f"rm -rf {SITE}/torch",
    f"rm -rf {SITE}/numpy",
    f"rm -rf {SITE}/rover_core*",
    f"rm -rf {VENV}/jetson/libraries",
    f"rm -f {VENV}/pip.conf {VENV}/bin/python3",
    f"echo > {VENV}/jetson/state.json",
    f"rm -rf {VENV}/jetson/state.json /var/lib/edgeml-jetson",
    f"rm -f {VENV} /etc/profile.d/edgeml-jetson-venv-*",
    f"PIP_CONFIG_FILE=/dev/null {VENV}/bin/pip install --no-index --find-links /srv/index rover_web==1 rover_core==2",
    f"PIP_CONFIG_FILE=/dev/null {VENV}/bin/pip install --no-deps --force-reinstall /srv/torch-2.4.0-*.whl",
)


class Sequence:
    def __init__(self, owner, seed):
        self.owner, self.board, self.dice, self.told = owner, owner.board, random.Random(seed), []
        self.version, self.packages = None, []
        install_hook(self.board)
        owner.send_torch("2.4.0")

    def _is_true(self, outcome):
        self.told.append(f"exit {outcome.status}")
        if outcome.status != 0:
            return
        owner, story = self.owner, f"{self.told}\n{outcome.output}"
        assert owner.board.ssh("command -v python3").stdout == f"{VENV}/bin/python3\n", story
        assert owner.python("import torch, torchvision, numpy; print(numpy.__file__)").startswith(SITE), story
        assert self.version in (None, owner.version_of()), story
        for name, version in (line.split("==") for line in self.packages):
            assert owner.version_of(name) == version, story

    def _new_wish(self):
        self.version, self.packages = self.dice.choice(VERSIONS), self.dice.choice(PACKAGES)
        self.told.append(f"wish {self.version} {self.packages}")

    def _run(self, playbook, **options):
        host = self.owner.host(jetson_pytorch_version=self.version, jetson_pytorch_packages=self.packages)
        return play(playbook, {"board": host}, **options)

    def wish(self):
        self._new_wish()
        outcome = self._run("site.yml")
        self._is_true(outcome)
        is_hopeless = {self.version, *self.packages} & set(HOPELESS)
        assert (outcome.status != 0) == bool(is_hopeless), f"{self.told}\n{outcome.output}"

    def edit(self):
        self.told.append(self.dice.choice(EDITS))
        self.board.root(self.told[-1], check=False)
        self._is_true(self._run("verify.yml"))

    def kill(self):
        self._new_wish()
        moment, is_power_cut = self.dice.choice(MOMENTS), self.dice.random() < 0.5
        self.told.append(f"{'power cut' if is_power_cut else 'controller killed'} at {moment}")
        arm(self.board, moment, "sleep 600" if is_power_cut else "sleep 3")
        outcome = self._run("site.yml", cancel_callback=lambda: has_reached(self.board))
        if not has_reached(self.board):
            self._is_true(outcome)
        elif is_power_cut:
            self.board.cut_power()
        self.board.root("rm -rf /run/cut")

    def roll_back(self):
        self.told.append("rollback")
        outcome = self._run("rollback.yml")
        self.version, self.packages = None, []
        self._is_true(outcome)

    def play(self, length):
        for step in self.dice.choices([self.wish, self.edit, self.kill, self.roll_back], [3, 3, 2, 2], k=length):
            step()
        self.version, self.packages = "2.4.0", ["rover_web==3"]
        self._is_true(self._run("site.yml").succeeded())


@pytest.mark.parametrize("seed", QUICK_SEEDS)
def test_a_short_sequence(owner, seed):
    Sequence(owner, seed).play(4)


@pytest.mark.slow
@pytest.mark.parametrize("seed", SLOW_SEEDS)
def test_a_long_sequence(owner, seed):
    Sequence(owner, seed).play(8)

"""Runs playbooks through ansible-runner."""

import os
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

import ansible_runner

from simulator import BUILD, PROJECT, run
from simulator.board import login

VENV = "/opt/jetson/pytorch"
PIPELINING = True  # As in the checkout's ansible.cfg. Some files of tests/integration turn it off.


@dataclass
class Outcome:
    status: int
    output: str
    events: list

    def results(self, *kinds):
        return [event["event_data"] for event in self.events if event["event"] in kinds]

    @property
    def failures(self):
        ended = self.results("runner_on_failed", "runner_on_unreachable")
        return {data["host"]: data["res"].get("msg", "") for data in ended if not data.get("ignore_errors")}

    @property
    def changes(self):
        return [data["task"] for data in self.results("runner_on_ok") if data["res"].get("changed")]

    @property
    def text(self):
        """The output on one line, as it was before any wrapping."""
        return " ".join(self.output.split())

    def result_of(self, task):
        return next(data["res"] for data in self.results("runner_on_ok") if data["task"] == task)

    def shown(self, task):
        """Each host's msg from a debug task."""
        return {data["host"]: data["res"]["msg"] for data in self.results("runner_on_ok") if data["task"] == task}

    def succeeded(self):
        assert self.status == 0, self.output
        return self


def reach(board, **variables):
    """By default for a stand-in torch, which imports but does not compute."""
    checks = {"jetson_verify_require_gpu": False, "jetson_verify_checks": ["import_torch"]}
    return {"ansible_host": board.address, **login(), **checks, **variables}


def play(playbook, hosts, *arguments, core="dev", collections=PROJECT / "collections", variables=None, **options):
    """playbook is a file of the project, a collection's playbook or a list of plays. hosts maps names to variables."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "project").mkdir()
        if isinstance(playbook, str) and playbook.endswith(".yml"):
            # Not the top-level file of that name, beside which a developer's own group_vars would apply.
            inner = PROJECT / "playbooks" / playbook
            playbook = str(inner if inner.exists() else PROJECT / playbook)
        environment = {
            "PATH": f"{BUILD}/venv/{core}/bin:{os.environ['PATH']}",
            "ANSIBLE_COLLECTIONS_PATH": str(collections),
            "ANSIBLE_INJECT_FACT_VARS": "false",
            "ANSIBLE_PIPELINING": str(PIPELINING),
            "ANSIBLE_PYTHON_INTERPRETER": "auto_silent",
            "ANSIBLE_SSH_ARGS": "-o ControlMaster=auto -o ControlPersist=15s",
            "ANSIBLE_SSH_CONTROL_PATH_DIR": folder,
            "ANSIBLE_TIMEOUT": "60",  # On busy cores, sudo can take longer than the default to answer.
            "XDG_CACHE_HOME": str(BUILD / "cache"),
            **(variables or {}),
        }
        runner = ansible_runner.run(
            private_data_dir=folder,
            playbook=playbook,
            inventory={"jetsons": {"hosts": hosts}},
            cmdline=" ".join(arguments) or None,
            envvars=environment,
            quiet=True,
            **{"cancel_callback": lambda: False, **options},  # Without one, it takes over SIGINT and SIGTERM for good.
        )
        with runner.stdout as stdout:
            output = re.sub(r"\x1b\[[0-9;]*m", "", stdout.read())
        return Outcome(runner.rc, output, list(runner.events))


def install_collection(folder):
    """Builds the archive in the folder, and installs it there."""
    galaxy = (BUILD / "venv/core-newest/bin/ansible-galaxy", "collection")
    run(*galaxy, "build", "--output-path", folder, PROJECT, input="")
    run(*galaxy, "install", "--force", "-p", folder, next(folder.glob("*.tar.gz")), cwd=folder, input="")
    return folder


def tasks(*steps, **keywords):
    return [{"hosts": "all", "gather_facts": False, "tasks": list(steps), **keywords}]


def show(name, value, **keywords):
    return {"name": name, "ansible.builtin.debug": {"msg": value}, **keywords}


def role(name, how="import", **keywords):
    return {f"ansible.builtin.{how}_role": {"name": f"edgeml.jetson.{name}"}, **keywords}


def broken_requirements(board):
    """Apart from the SciPy of JetPack 6, which declares a numpy before 1.25 and works with 1.26."""
    checked = board.ssh(f"{VENV}/bin/pip check 2>&1", check=False).stdout.splitlines()
    return [line for line in checked if not line.startswith(("No broken requirements", "scipy 1.8.0 has"))]

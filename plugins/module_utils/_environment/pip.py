"""pip, run as the environment's user. Only resolving may use the network."""

import json
import os
import re
import tempfile
from typing import Dict, Mapping, Optional, Sequence

from .._base.errors import Refusal, last_lines
from .._pip.hooked import Hooks
from .._pip.program import write_hooked_pip
from .._process import probes
from .._process.account import Account
from .._process.child import Finished, run_command, run_probe
from .guard import as_one_word
from .venv import Environment


def without_address(requirement: str) -> str:
    """ "name @ address" as plain "name": once resolved, it is a file like any other."""
    return re.sub(r"\s*@\s*\S+", "", requirement)


def take_secrets(path: Optional[str]) -> Dict[str, str]:
    """The real forms of the requirements whose addresses hold a secret. Their file goes at once."""
    if not path:
        return {}
    with open(path, encoding="utf-8") as file:
        os.unlink(path)
        return dict(json.load(file))


class Pip:
    def __init__(self, environment: Environment, account: Account, scratch: str, python: Optional[str] = None) -> None:
        self.python = python or environment.python
        self.environment = environment
        self.account = account
        self.scratch = scratch

    def run(
        self,
        arguments: Sequence[str],
        constraints: Sequence[str],
        online: bool = False,
        wheel: str = "",
        hooks: Optional[Hooks] = None,
        **more: str,
    ) -> Finished:
        program = [os.path.join(wheel, "pip")] if wheel else ["-m", "pip"]
        with self.account.acting(), tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            if hooks:
                program = [os.path.join(folder, "hooked", "pip")]
                write_hooked_pip(program[0], hooks, wheel)
            with open(f"{folder}/constraints.txt", "w", encoding="utf-8") as file:
                file.write("\n".join(constraints))
            # These replace the guard's settings, which are for the torch that is there now.
            variables = {"PIP_CONSTRAINT": as_one_word(file.name), "PIP_NO_BINARY": ":none:", "TMPDIR": folder}
            if not online:
                variables.update(PIP_CONFIG_FILE=os.devnull, PIP_NO_INDEX="1", PIP_FIND_LINKS=as_one_word(folder))
            argv = [self.python, *program, "--disable-pip-version-check", "--no-cache-dir", *arguments]
            return run_command(argv, self.account, PIP_USER="0", PIP_NO_INPUT="1", PYTHONPATH="", **variables, **more)

    def install(self, arguments: Sequence[str], wheel: str = "", unpacked: Optional[Mapping[str, str]] = None) -> None:
        """Just these, since the controller has worked out what they need."""
        hooks = Hooks({os.path.realpath(path): folder for path, folder in (unpacked or {}).items()})
        finished = self.run(["install", "--force-reinstall", "--no-deps", *arguments], (), wheel=wheel, hooks=hooks)
        if finished.status:
            raise Refusal(
                f"pip could not install into {self.environment.path}:\n{last_lines(finished.output)}\n"
                "Put that right and run again."
            )

    def uninstall(self, names: Sequence[str]) -> None:
        finished = self.run(["uninstall", "--yes", *names], ())
        if finished.status:
            raise Refusal(
                f"pip could not remove {', '.join(names)}:\n{last_lines(finished.output)}\nRemove them by hand."
            )

    def _is_plainly_satisfied(self, requirements: Sequence[str], constraints: Sequence[str]) -> bool:
        names = list(map(without_address, requirements))
        outcome = run_probe(
            self.python, probes.requirements_met, names, constraints, account=self.account, PYTHONPATH=""
        )
        return bool(outcome.answer and outcome.answer["are_met"])

    def is_satisfied(self, requirements: Sequence[str], constraints: Sequence[str]) -> bool:
        """With nowhere to install from, pip succeeds only if there is nothing to install."""
        if self._is_plainly_satisfied(requirements, constraints):
            return True
        return self.run(["install", *map(without_address, requirements)], constraints).status == 0

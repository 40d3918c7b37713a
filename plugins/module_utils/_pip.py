"""pip, run as the environment's user. Only resolving may use the network."""

import os
import re
import tempfile
import zipfile
from typing import Dict, List, Sequence

from ._account import Account
from ._child import Finished, run_command
from ._errors import Refusal, last_lines
from ._guard import as_one_word
from ._venv import Environment


def without_address(requirement: str) -> str:
    """ "name @ address" as plain "name": once resolved, it is a file like any other."""
    return re.sub(r"\s*@\s*\S+", "", requirement)


def _placeholder_wheel(folder: str, name: str, version: str) -> str:
    """An empty wheel, so that packages which need the pair resolve against its version and fetch no other."""
    stem = f"{name.replace('-', '_')}-{version}"
    path = os.path.join(folder, f"{stem}-py3-none-any.whl")
    with zipfile.ZipFile(path, "w") as wheel:
        wheel.writestr(f"{stem}.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
        wheel.writestr(f"{stem}.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{stem}.dist-info/RECORD", "")
    return path


class Pip:
    def __init__(self, environment: Environment, account: Account, scratch: str) -> None:
        self.environment = environment
        self.account = account
        self.scratch = scratch

    def _run(
        self, arguments: Sequence[str], constraints: Sequence[str], online: bool = False, wheel: str = ""
    ) -> Finished:
        program = [os.path.join(wheel, "pip")] if wheel else ["-m", "pip"]
        with self.account.acting(), tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            with open(f"{folder}/constraints.txt", "w", encoding="utf-8") as file:
                file.write("\n".join(constraints))
            # These replace the guard's settings, which are for the torch that is there now.
            variables = {"PIP_CONSTRAINT": as_one_word(file.name), "PIP_NO_BINARY": ":none:", "TMPDIR": folder}
            if not online:
                variables.update(PIP_CONFIG_FILE=os.devnull, PIP_NO_INDEX="1", PIP_FIND_LINKS=as_one_word(folder))
            argv = [self.environment.python, *program, "--disable-pip-version-check", "--no-cache-dir", *arguments]
            return run_command(argv, self.account, PIP_USER="0", PIP_NO_INPUT="1", PYTHONPATH="", **variables)

    def install(self, arguments: Sequence[str], constraints: Sequence[str] = (), wheel: str = "") -> None:
        finished = self._run(["install", *arguments], constraints, wheel=wheel)
        if finished.status:
            raise Refusal(
                f"pip could not install into {self.environment.path}:\n{last_lines(finished.output)}\n"
                "Put that right and run again to resume."
            )

    def uninstall(self, names: Sequence[str]) -> None:
        finished = self._run(["uninstall", "--yes", *names], ())
        if finished.status:
            raise Refusal(
                f"pip could not remove {', '.join(names)}:\n{last_lines(finished.output)}\nRemove them by hand."
            )

    def is_satisfied(self, requirements: Sequence[str], constraints: Sequence[str]) -> bool:
        """With nowhere to install from, pip succeeds only if there is nothing to install."""
        return self._run(["install", *map(without_address, requirements)], constraints).status == 0

    def resolve(
        self, requirements: Sequence[str], constraints: Sequence[str], pair: Dict[str, str], into: str
    ) -> List[str]:
        """Download or build a wheel for everything that the requirements need, installed or not."""
        with self.account.acting():
            placeholders = [_placeholder_wheel(self.scratch, name, version) for name, version in pair.items()]
        options = ["--prefer-binary", "--use-pep517", "--wheel-dir", into]
        finished = self._run(["wheel", *options, *placeholders, *requirements], constraints, online=True)
        if finished.status:
            raise Refusal(
                f"pip could not fetch the Python dependencies:\n{last_lines(finished.output)}\nThe board must reach "
                f"its package index, and jetson_pytorch_packages must fit {', '.join(constraints)}."
            )
        return sorted(set(os.listdir(into)) - {os.path.basename(path) for path in placeholders})

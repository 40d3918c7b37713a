"""pip, run as the environment's user. Only resolving may use the network."""

import json
import os
import re
import tempfile
import zipfile
from typing import Dict, List, NamedTuple, Optional, Sequence

from .._base.addresses import address_of, without_secrets
from .._base.errors import Refusal, last_lines
from .._base.hashes import file_sha256
from .._base.network_faults import network_advice
from .._model.places import FileRef
from .._process import probes
from .._process.account import Account
from .._process.child import Finished, run_command, run_probe
from .._process.retries import is_broken_transfer, with_retries
from .guard import as_one_word
from .venv import Environment


class Resolving(NamedTuple):
    """What pip is to resolve."""

    asked: Dict[str, List[str]]  # The requirements and the constraints.
    locked: List[str]
    secrets_file: Optional[str]
    timeout: int
    retries: int


class Resolved(NamedTuple):
    folder: str
    files: List[FileRef]
    sizes: Dict[str, int]  # By name.


def without_address(requirement: str) -> str:
    """ "name @ address" as plain "name": once resolved, it is a file like any other."""
    return re.sub(r"\s*@\s*\S+", "", requirement)


def _placeholder_wheel(folder: str, name: str, version: str) -> str:
    """An empty wheel, so that packages which need the pair resolve against its version and fetch no other."""
    stem = f"{name.replace('-', '_')}-{version}"
    path = os.path.join(folder, f"{stem}-py3-none-any.whl")
    files = {
        "METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "RECORD": "",
    }
    with zipfile.ZipFile(path, "w") as wheel:
        for member, text in files.items():  # With no date: a zip file cannot hold that of a clock that was never set.
            wheel.writestr(zipfile.ZipInfo(f"{stem}.dist-info/{member}"), text)
    return path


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

    def _run(
        self, arguments: Sequence[str], constraints: Sequence[str], online: bool = False, wheel: str = "", **more: str
    ) -> Finished:
        program = [os.path.join(wheel, "pip")] if wheel else ["-m", "pip"]
        with self.account.acting(), tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            with open(f"{folder}/constraints.txt", "w", encoding="utf-8") as file:
                file.write("\n".join(constraints))
            # These replace the guard's settings, which are for the torch that is there now.
            variables = {"PIP_CONSTRAINT": as_one_word(file.name), "PIP_NO_BINARY": ":none:", "TMPDIR": folder}
            if not online:
                variables.update(PIP_CONFIG_FILE=os.devnull, PIP_NO_INDEX="1", PIP_FIND_LINKS=as_one_word(folder))
            argv = [self.python, *program, "--disable-pip-version-check", "--no-cache-dir", *arguments]
            return run_command(argv, self.account, PIP_USER="0", PIP_NO_INPUT="1", PYTHONPATH="", **variables, **more)

    def install(self, arguments: Sequence[str], wheel: str = "") -> None:
        """Just these, since the controller has worked out what they need."""
        finished = self._run(["install", "--force-reinstall", "--no-deps", *arguments], (), wheel=wheel)
        if finished.status:
            raise Refusal(
                f"pip could not install into {self.environment.path}:\n{last_lines(finished.output)}\n"
                "Put that right and run again."
            )

    def uninstall(self, names: Sequence[str]) -> None:
        finished = self._run(["uninstall", "--yes", *names], ())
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
        return self._run(["install", *map(without_address, requirements)], constraints).status == 0

    def resolve(
        self, order: Resolving, secrets: Dict[str, str], own: Dict[str, str], into: str, wheel: str
    ) -> Resolved:
        """Download or build a wheel for everything that the requirements need, installed or not."""
        asked, locked = order.asked, order.locked
        # pip fills these in from its environment, so a secret is neither in a file nor in the list of processes.
        hidden = {line: f"JETSON_ADDRESS_{number}" for number, line in enumerate(secrets)}
        variables = {name: str(address_of(secrets[line])) for line, name in hidden.items()}
        listing = os.path.join(self.scratch, "addresses.txt")
        with self.account.acting(), open(listing, "w", encoding="utf-8") as file:
            file.writelines(line.replace(str(address_of(line)), f"${{{name}}}") + "\n" for line, name in hidden.items())
            placeholders = [_placeholder_wheel(self.scratch, name, version) for name, version in own.items()]
        options = ["--prefer-binary", "--use-pep517", "--wheel-dir", into, "--requirement", listing]
        arguments = ["wheel", *options, *placeholders, *(line for line in asked["requirements"] if line not in hidden)]
        variables["PIP_TIMEOUT"] = str(order.timeout)  # Unlike an option, this reaches the pips of builds too.
        finished = with_retries(
            lambda: self._run(arguments, [*asked["constraints"], *locked], True, wheel, **variables), order.retries
        )
        if finished.status:
            offers = ", which must still offer the lock file's versions" if locked else ""
            way_out = (
                "A download stalled, was cut short or arrived damaged. Run again. "
                "On a poor link, raise jetson_download_timeout or jetson_download_retries."
                if is_broken_transfer(finished)
                else f"The board must reach its package index{offers}, "
                f"and jetson_pytorch_packages must fit {', '.join(asked['constraints'])}. "
                "Naming numpy there lifts the bounds that only the board's own packages need."
            )
            said = last_lines(without_secrets(finished.output))
            if "Cannot find command 'git'" in said:
                way_out = (
                    "A git+ address needs git on the board: run 'sudo apt install git' there, and then this again."
                )
            raise Refusal(f"pip could not fetch the Python dependencies:\n{said}\n{network_advice(said) or way_out}")
        with self.account.acting():
            names = sorted(set(os.listdir(into)) - {os.path.basename(path) for path in placeholders})
            paths = {name: os.path.join(into, name) for name in names}
            files = [FileRef(name, file_sha256(path)) for name, path in paths.items()]
            return Resolved(into, files, {name: os.path.getsize(path) for name, path in paths.items()})

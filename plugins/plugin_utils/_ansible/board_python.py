"""Which Python runs Ansible's modules on a board. No module can be used to find out, so this goes through the shell."""

import re
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypedDict

from ansible import constants
from ansible.module_utils import basic
from ansible.plugins.action import ActionBase
from ansible.release import __version__ as core_version

from ...module_utils._base.errors import Refusal, last_lines
from ...module_utils._base.versions import leading, numbers

REGISTERED = "__jetson_bootstrap"
LOOKUP = "edgeml.jetson._interpreter"
_SCRIPT = Path(__file__).parents[1] / "data" / "bootstrap.sh"


class _Route(TypedDict, total=False):
    route: list[str]  # The connection and the user that the probe was made with.


class BoardPython(_Route):
    login: str | None
    python: str | None
    version: str | None
    machine: str | None
    copy: str | None
    way: str
    will_do: bool
    is_jetson: bool
    is_roots: bool


class Bootstrapped(TypedDict):
    found: BoardPython
    is_settled: bool


def oldest_python() -> str:
    """On ansible-core 2.16, which does not name it as a version, our own modules set the limit."""
    named = getattr(basic, "_PY_MIN", (3, 9))
    return ".".join(map(str, named)) if isinstance(named, tuple) else "3.6"


def requirement() -> str:
    return f"ansible-core {leading(core_version, 2)} needs Python {oldest_python()} or later"


def is_local(connection: Any) -> bool:
    return str(connection).rpartition(".")[2] == "local"


def is_handed_over(variables: Mapping[str, Any]) -> bool:
    """Whether the value in roles/bootstrap/vars is the one in force."""
    return LOOKUP in str(variables.get("ansible_python_interpreter"))


def copy_name(sha256: str | None) -> str:
    """Short, because the kernel cuts a module's first line, which holds the interpreter's path, at 127 characters."""
    return (sha256 or "none")[:16]


def call(action: ActionBase, *words: object, as_root: bool = False) -> dict[str, str]:
    """Run a function of bootstrap.sh. What it tells is picked out from whatever the user's start-up files print."""
    script = re.sub(r"(?m)^\s*(#.*\n)?", "", _SCRIPT.read_text())
    command = f"{script}\n{shlex.join(map(str, words))}\ntell finished yes"
    answer = action._low_level_execute_command(command, sudoable=as_root)
    told: dict[str, str] = {}
    for name, value in re.findall(r"(?m)^edgeml-jetson (\w+) (.*?)\s*$", answer["stdout"]):
        told[name] = f"{told[name]}; {value}" if name in told else value
    if "finished" not in told:
        said = last_lines(f"{answer['stdout']}\n{answer['stderr']}", 5)
        raise Refusal(f"The board's shell ended with status {answer['rc']}: {said}")
    return told


def _candidates(action: ActionBase, variables: dict[str, Any]) -> tuple[str, list[str]]:
    """How Ansible would come by its Python, and the commands that it would try, in order."""

    def setting(name: str) -> Any:
        return action._templar.template(constants.config.get_config_value(name, variables=variables))

    if is_handed_over(variables):
        return "private", []
    named = str(setting("INTERPRETER_PYTHON") or "auto").strip()
    if not re.fullmatch(r"auto(_legacy)?(_silent)?", named):
        return "named", [named]
    usual = [str(python) for python in setting("INTERPRETER_PYTHON_FALLBACK")]
    if discovered := variables.get("ansible_facts", {}).get("discovered_interpreter_python"):
        return "discovered", [str(discovered), *usual]  # It may come from a cache, and be gone.
    return named.removesuffix("_silent"), usual


def probe(action: ActionBase, variables: dict[str, Any], sha256: str | None) -> BoardPython:
    """One round trip, without sudo."""
    way, candidates = _candidates(action, variables)
    told = call(action, "probe", oldest_python(), copy_name(sha256), way, *candidates)
    version = told.get("version")
    # One that was named and does not start may do so for root. If not, Ansible says so itself.
    will_do = numbers(version) >= numbers(oldest_python()) if version else way == "named"
    return {
        "login": told.get("login"),
        "python": told.get("python"),
        "version": told.get("version"),
        "machine": told.get("machine"),
        "copy": told.get("copy"),
        # Left to discover one, Ansible would take the user's.
        "way": "discovered" if "passed_over" in told else way,
        "will_do": will_do,
        "is_jetson": "jetson" in told,
        "is_roots": told.get("owner") == "0",
    }

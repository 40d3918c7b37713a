"""What apt and dpkg say, and which of their plans are refused."""

import fnmatch
import re
from typing import Dict, Iterable, List, NamedTuple, Sequence

from .._base.errors import Refusal

PROTECTED_PREFIX = "nvidia-l4t-"
MAX_PACKAGES = 500
_FINISHED_STATES = ("installed", "not-installed", "config-files")
_STEP = re.compile(r"^(Inst|Conf|Remv|Purg) (\S+)(?: \[([^\]]*)\])?(?: \((\S+))?", re.MULTILINE)
# apt reads a trailing "-" as "remove".
_NAME = re.compile(r"[a-z0-9][a-z0-9+.-]{0,200}[a-z0-9+]")


class Operation(NamedTuple):
    verb: str
    package: str
    version: str
    old_version: str = ""


def check_names(names: Sequence[str]) -> None:
    if len(names) > MAX_PACKAGES:
        raise Refusal(f"{len(names)} apt packages were named; the limit is {MAX_PACKAGES}.")
    for name in names:
        if not _NAME.fullmatch(name):
            raise Refusal(f"{name[:80]!r} is not an apt package name. Give plain names, such as libopenblas-dev.")


def parse_states(listing: str) -> Dict[str, str]:
    """From lines of "state, name, what it provides", split by tabs. An unfinished state wins over any other."""
    states: Dict[str, str] = {}
    provided: List[str] = []
    for line in listing.splitlines():
        if line.count("\t") != 2:
            continue
        state, name, provides = line.split("\t")
        if state not in _FINISHED_STATES or (state == "installed" and name not in states):
            states[name] = state
        if state == "installed":
            provided += re.findall(r"(?:^|, )([^\s,]+)", provides)
    return {**dict.fromkeys(provided, "installed"), **states}


def unfinished(states: Dict[str, str]) -> List[str]:
    return sorted(name for name, state in states.items() if state != "installed")


def parse_simulation(output: str) -> List[Operation]:
    verbs = {"Conf": "configure", "Remv": "remove", "Purg": "remove"}
    return [
        Operation(verbs.get(action, "change the version of" if old else "install"), package, new, old)
        for action, package, old, new in _STEP.findall(output)
    ]


def refuse_unfinished_l4t(states: Dict[str, str]) -> None:
    waiting = [f"{name} ({states[name]})" for name in unfinished(states) if name.startswith(PROTECTED_PREFIX)]
    if waiting:
        raise Refusal(
            f"Any install would also finish configuring {', '.join(waiting)}, which can rewrite the kernel or the "
            "bootloader. Finish that yourself with 'sudo dpkg --configure -a' while you can reach the board, then "
            "run again."
        )


def refuse_harmful(steps: Iterable[Operation], names: Sequence[str]) -> None:
    harmful: Dict[str, str] = {}
    for step in steps:
        if step.package.startswith(PROTECTED_PREFIX) or step.verb == "remove":
            harmful.setdefault(step.package, f"{step.verb} {step.package}")
    if harmful:
        raise Refusal(
            f"Installing {', '.join(names)} would {', '.join(harmful.values())}. Nothing here removes a package or "
            f"touches {PROTECTED_PREFIX}*, which holds the kernel and the bootloader. Check that the board's apt "
            "sources are for its L4T release, or install these yourself while you can reach the board."
        )


def refuse_unwanted(
    steps: Iterable[Operation], names: Sequence[str], spared: Sequence[str], banned: Sequence[str]
) -> None:
    unwanted = [
        f"{step.verb} {step.package}"
        for step in steps
        for verb, patterns in (("change the version of", spared), ("install", banned))
        if step.verb == verb and any(fnmatch.fnmatch(step.package, pattern) for pattern in patterns)
    ]
    if unwanted:
        raise Refusal(
            f"Installing {', '.join(names)} would {', '.join(unwanted)}, which could break what runs on the board now. "
            "Do that yourself while you can reach the board, and run again."
        )

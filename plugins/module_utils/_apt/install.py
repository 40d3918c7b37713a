"""Installs with apt, always simulated first."""

import contextlib
import json
import os
import re
import shutil
from typing import Any, Dict, List, Optional, Sequence, Tuple

from .._base.addresses import without_secrets
from .._base.changes import ABSENT, APT, RECORD, Change, Changes, read_text, write_atomically
from .._base.errors import Refusal, last_lines
from .._base.network_faults import network_advice
from .._base.typed import TypedDict
from .._model.plan import AptWish
from .._system import ledger
from . import cuda_source, rules
from .commands import run, run_fetching
from .lock import Patience
from .views import INBOX, Apt, apt_for, package_states

# What an install was asked for, for as long as it runs.
JOURNAL = "/var/lib/dpkg/edgeml-jetson-unfinished.json"
JOURNAL_FORMAT = 1
KEEP_CONFIGURATION = ("--force-confdef", "--force-confold")
OPTIONS: Dict[str, Dict[str, Any]] = {
    "names": {"type": "list", "elements": "str", "default": []},
    "optional": {"type": "list", "elements": "str", "default": []},
    "lock_timeout": {"type": "float", "default": 600},
    "hold_l4t": {"type": "bool"},
}


def _journal() -> List[str]:
    text = read_text(JOURNAL)
    return list(json.loads(text)["packages"]) if text else []


def _install(apt: Apt, names: Sequence[str], optional: Sequence[str]) -> List[rules.Operation]:
    patience = apt.patience
    while True:
        patience.wait_for_locks()
        if any(name.isdigit() for name in os.listdir("/var/lib/dpkg/updates")):
            # dpkg was cut off, and apt will not start until this has run. What it leaves undone, apt finishes.
            rules.refuse_unfinished_l4t(package_states())
            run("dpkg", *KEEP_CONFIGURATION, "--configure", "--pending")
        arguments, steps = apt.simulate(names, optional)
        ledger.note_all(f"apt {step.package}" for step in steps if step.verb == "install")
        ledger.note_all(f"upgraded {step.package}" for step in steps if step.old_version and step.verb != "configure")
        write_atomically(JOURNAL, json.dumps({"format": JOURNAL_FORMAT, "packages": names}))
        dpkg_options = [f"-oDpkg::Options::={option}" for option in KEEP_CONFIGURATION]
        options = [*apt.options, *dpkg_options, "-oAPT::Keep-Downloaded-Packages=false"]
        installed = run_fetching(options, ["--no-remove", *arguments])
        if installed.status == 0 or not rules.unfinished(package_states()):
            with contextlib.suppress(FileNotFoundError):
                os.unlink(JOURNAL)
        if installed.status == 0:
            return steps
        if "Could not get lock" not in installed.output:
            said = last_lines(without_secrets(installed.output))
            advice = network_advice("\n".join(re.findall(r"^E: Failed to fetch .*", said, re.MULTILINE)))
            raise Refusal(f"apt failed:\n{said}\n{advice or 'Put that right.'} Run again to resume.")
        patience.spend(last_lines(installed.output, 2))


def _steps(apt: Apt, names: Sequence[str], optional: Sequence[str], check_mode: bool) -> List[rules.Operation]:
    return apt.simulate(names, optional)[1] if check_mode else _install(apt, names, optional)


def outstanding(names: Sequence[str], optional: Sequence[str]) -> Optional[Tuple[List[str], List[str]]]:
    """The two lists without what is installed, or None where there is nothing to do."""
    rules.check_names([*names, *optional])
    interrupted = os.path.exists(JOURNAL)
    if not (names or optional or interrupted):
        return None
    states = package_states()
    missing = [name for name in dict.fromkeys([*names, *_journal()]) if states.get(name) != "installed"]
    optional = [name for name in optional if states.get(name) != "installed"]
    return (missing, optional) if missing or optional or interrupted else None


class _FromBundle(TypedDict, total=False):
    unpacks: List[str]


class EnsuredPackages(_FromBundle):
    packages: List[str]
    download_bytes: int
    installed_bytes: int


def _announce(steps: Sequence[rules.Operation], downloads: Dict[str, int], interrupted: bool, changes: Changes) -> None:
    unpacked = [step for step in steps if step.verb != "configure"]
    for _, name, new, old in sorted(unpacked, key=lambda step: step.package):
        text = f"change {name} from {old} to {new} with apt" if old else f"install {name} {new} with apt"
        changes.add(Change("", text, APT, name, new, old or ABSENT, size=downloads.get(name)))
    if interrupted or (steps and not unpacked):
        changes.begin("finish an apt install", "an apt install", "finished", "cut off")


def ensure_packages(wish: AptWish, changes: Changes, index: Optional[str] = None) -> EnsuredPackages:
    """With an index, the packages come from a bundle and the board's own sources are not asked."""
    result: EnsuredPackages = {"packages": [], "download_bytes": 0, "installed_bytes": 0}
    interrupted, wanted = os.path.exists(JOURNAL), outstanding(wish.names, wish.optional)
    if wanted is None:
        return result
    missing, optional = wanted

    patience = Patience(wish.lock_timeout)
    patience.wait_for_locks()
    rules.refuse_unfinished_l4t(package_states())
    with apt_for(wish._replace(names=missing, optional=optional), index, patience, changes.check_mode) as apt:
        if wish.source and any(map(cuda_source.is_from_it, missing)) and not changes.check_mode:
            cuda_source.keep_default_toolkit()
        try:
            steps = _steps(apt, missing, optional, changes.check_mode)
        except Refusal as refusal:
            if not optional:
                raise
            steps = _steps(apt, missing, [], changes.check_mode) if missing or os.path.exists(JOURNAL) else []
            changes.warnings.append(f"Going on without {', '.join(optional)}, which torch may need. {refusal}")
            optional = []
        downloads, result["installed_bytes"] = apt.sizes(steps if changes.check_mode else [])
    result["download_bytes"] = sum(downloads.values())
    result["packages"] = sorted({step.package for step in steps})
    if index is not None:
        result["unpacks"] = [f"{step.package}={step.version}" for step in steps if step.verb != "configure"]
    _announce(steps, downloads, interrupted, changes)
    for name in optional:
        if name not in result["packages"]:
            changes.warnings.append(f"{apt.lacks} {name}, which torch may need.")
    return result


def clear_inbox(changes: Changes) -> None:
    if os.path.exists(INBOX) and changes.begin_removal(INBOX, RECORD):
        shutil.rmtree(INBOX)

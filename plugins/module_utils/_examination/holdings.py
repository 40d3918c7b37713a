"""What an environment holds, beside what we left in it. The controller compares them, and the variables."""

import glob
import os
from typing import Dict, List, Optional, Tuple

from .._base.addresses import address_of
from .._base.root import Root
from .._base.typed import TypedDict
from .._base.versions import numbers
from .._environment.guard import missing_guards
from .._environment.import_watch import SYSTEM_IMPORTS, import_problems
from .._environment.inventory import needed_by, version_in
from .._environment.record import all_records, read_record
from .._environment.restore_point import is_cut_off
from .._environment.state import planned_packages
from .._environment.venv import Environment
from .._facts.detect import SYSTEM_PYTHON
from .._formats.distributions import is_whole, requirement_name
from .._system.cuda import ENVIRONMENT_FILE
from .._system.service import parse_environment_file
from .._system.shell import activation_file
from .subject import Situated, Subject, on_path


class HeldWheel(TypedDict):
    is_there: bool
    version: Optional[str]
    was: Optional[str]
    sha256: Optional[str]
    is_as_left: bool
    was_swapped: bool
    is_built: bool


class AfterLogin(TypedDict):
    python: str
    is_ours: bool
    is_the_users_choice: bool
    was_activated: bool
    other_cuda: Optional[Tuple[Optional[str], Optional[str]]]  # The login's CUDA_HOME, and the planned one.


class Holdings(TypedDict):
    path: str
    wheels: Dict[str, HeldWheel]
    requirements: List[str]
    addresses: Dict[str, Optional[str]]
    different: Dict[str, Tuple[str, Optional[str]]]  # The version that was installed, and the one that is there.
    damaged: List[str]
    missing_guards: List[str]
    login: Optional[AfterLogin]
    lost: Dict[str, Optional[str]]
    skipped: List[str]
    is_cut_off: bool


def environment_at(path: str) -> Optional[Environment]:
    """One that we have set up, and that whoever checks may read."""
    for site_packages in sorted(glob.glob(os.path.join(glob.escape(path), "lib", "python3.*", "site-packages"))):
        environment = Environment(path, os.path.basename(os.path.dirname(site_packages))[len("python") :])
        if "recipe" in environment.state:
            return environment
    return None


def _wheels(environment: Environment) -> Dict[str, HeldWheel]:
    """The pair and the extensions. A kept one is the user's own, which the last run accepted."""
    state, present = environment.state, environment.distributions()
    wheels: Dict[str, HeldWheel] = {}
    for name in sorted({*state["packages"], *state["kept"]}):
        ours, kept = state["packages"].get(name, {}), state["kept"].get(name)
        if not kept and name not in ["torch", *state.get("extensions", [])] + ["torchvision"] * (
            not state.get("without_torchvision")
        ):
            continue
        mark = environment.fingerprint(present.get(name))
        is_ours = bool(mark) and mark == ours.get("fingerprint")
        wheels[name] = {
            "is_there": name in present,
            "version": version_in(present, name),
            "was": (kept or ours).get("version"),
            "sha256": ours.get("sha256") if is_ours else None,
            "is_as_left": is_ours or bool(kept and mark == kept["fingerprint"]),
            "is_built": "built_for" in ours,
            "was_swapped": bool(ours and not is_ours),
        }
    return wheels


def _addresses(environment: Environment) -> Dict[str, Optional[str]]:
    """Where the packages came from that we took from an address. None for one that was replaced since."""
    state, present = environment.state, environment.distributions()
    found = {requirement_name(line): address_of(line) for line in state["requirements"] if address_of(line)}
    for name, record in state["installed"].items():
        if "address" in record:
            is_same = record.get("fingerprint") == environment.listed_fingerprint(name, present)
            found[name] = record["address"] if is_same else None
    return found


def _login(environment: Environment, subject: Subject) -> Optional[AfterLogin]:
    if subject.shell.name != environment.owner.name:
        return None
    python, record = on_path(subject.shell), read_record(environment.path)
    folder = os.path.realpath(os.path.dirname(python))
    others = [os.path.realpath(os.path.join(other["path"], "bin")) for other in all_records()]
    homes = (
        subject.shell.environment().get("CUDA_HOME"),
        parse_environment_file(Root().text(ENVIRONMENT_FILE)).get("CUDA_HOME"),
    )
    return {
        "python": python,
        "is_ours": folder == os.path.realpath(os.path.join(environment.path, "bin")),
        "is_the_users_choice": folder not in [*others, os.path.realpath(os.path.dirname(SYSTEM_PYTHON))],
        "was_activated": record.get("activates", os.path.exists(activation_file(environment.name))),
        "other_cuda": homes if homes[1] and len({os.path.realpath(home or "/") for home in homes}) > 1 else None,
    }


def _lost_from_the_system(environment: Environment, subject: Subject, timeout: float) -> Dict[str, Optional[str]]:
    """What imports in the system's Python and not in ours, which is meant to see the same packages."""
    is_same_python = os.path.realpath(environment.python) == os.path.realpath(SYSTEM_PYTHON)
    if not (subject.venv and environment.state["owned"] and is_same_python):
        return {}
    has_numpy_2 = numbers(version_in(environment.distributions(), "numpy") or "") >= (2,)
    names = [*SYSTEM_IMPORTS, *["cv2"] * has_numpy_2]  # Only that breaks JetPack's cv2, which is slow to import.
    here = import_problems(environment.python, names, subject.account, timeout)
    failing = [name for name in here if here[name]]
    if not failing:
        return {}
    plain = Situated(subject.account.name, dict(subject.account.environment(), PYTHONNOUSERSITE="1"))
    there = import_problems(SYSTEM_PYTHON, failing, plain, timeout)
    return {name: here[name] for name in failing if not there[name]}


def holdings(environment: Environment, subject: Subject, timeout: float) -> Holdings:
    state, present = environment.state, environment.distributions()
    dependencies = {name: (each["version"], version_in(present, name)) for name, each in state["installed"].items()}
    with environment.owner.acting():
        guards = missing_guards(environment)
        needed = needed_by(["numpy", *planned_packages(state), *state["requirements"]], present)
        damaged = [name for name in sorted(needed & set(dependencies) & set(present)) if not is_whole(present[name])]
    return {
        "path": environment.path,
        "wheels": _wheels(environment),
        "requirements": state["requirements"],
        "addresses": _addresses(environment),
        "different": {name: versions for name, versions in dependencies.items() if versions[0] != versions[1]},
        "damaged": damaged,
        "missing_guards": guards,
        "login": _login(environment, subject),
        "lost": _lost_from_the_system(environment, subject, timeout),
        "skipped": state.get("skipped", []),
        "is_cut_off": is_cut_off(environment),
    }

"""Which imports work, to compare before and after a change.

An import can start hardware, so only those are tried that a change may break or that the user has listed.
"""

from typing import Dict, Iterable, List, Optional, Sequence

from .._checks import import_probes
from .._checks.imports import import_status
from .._formats.distributions import import_name, requirement_name
from .._process.account import Account
from .._process.child import run_probe
from .guard import OPENCV_PACKAGES
from .inventory import dependants
from .state import planned_packages
from .venv import Environment

# JetPack's desktop images have these from apt, built for the system's numpy.
SYSTEM_SCIENCE = ("pandas", "scipy", "matplotlib")
# Parts of SciPy break while the rest still imports.
SYSTEM_IMPORTS = (*SYSTEM_SCIENCE, "scipy.stats", "scipy.signal")


def import_problems(
    python: str, names: Sequence[str], account: Account, timeout: float, after_torch: Sequence[str] = ()
) -> Dict[str, Optional[str]]:
    """None for each that imports. They are tried apart only if they fail together."""
    together = run_probe(python, import_probes.import_all, names, account=account, timeout=timeout).answer
    if together:
        return {name: f"No module named {name!r}" if name in together["absent"] else None for name in names}
    tried = {name: import_status(python, name, timeout, account, ["torch"] * (name in after_torch)) for name in names}
    return {name: None if found["status"] == "ok" else found["error"] for name, found in tried.items()}


def modules_of(environment: Environment, names: Iterable[str]) -> List[str]:
    present = environment.distributions()
    with environment.owner.acting():
        modules = set(filter(None, (import_name(present[name]) for name in names if name in present)))
    return sorted(modules, key=lambda module: (module != "torch", module))


def at_stake(
    environment: Environment, changing: Sequence[str], listed: Iterable[str], removed: Sequence[str]
) -> List[str]:
    """The plan's packages always are, since they import more than they declare. JetPack's cv2 declares nothing."""
    present, planned = environment.distributions(), planned_packages(environment.state)
    names = {*planned, *dependants([*changing, *removed], present), *map(requirement_name, listed)} - set(removed)
    cv2 = ["cv2"] if "numpy" in changing and set(OPENCV_PACKAGES) & set(present) else []
    return list(dict.fromkeys([*modules_of(environment, names), *SYSTEM_IMPORTS, *cv2]))


def watched_imports(environment: Environment, names: Sequence[str], timeout: float) -> Dict[str, Optional[str]]:
    """As the environment's user. An extension finds its libraries only once torch is imported."""
    present, account = environment.distributions(), environment.owner
    with account.acting():
        extensions = [import_name(present[name]) for name in environment.state["packages"] if name in present]
    return import_problems(environment.python, names, account, timeout, list(filter(None, extensions)))

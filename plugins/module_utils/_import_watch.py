"""Which imports work, to compare before and after a change.

An import can start hardware, so only those are tried that a change may break or that the user has listed.
"""

from typing import Dict, Iterable, List, Optional, Sequence

from . import _import_probes
from ._account import Account
from ._child import run_probe
from ._distributions import import_name, requirement_name
from ._imports import import_status
from ._inventory import dependants
from ._venv import Environment

# JetPack's desktop images have these from apt, built for the system's numpy.
SYSTEM_SCIENCE = ("pandas", "scipy", "matplotlib")
# Parts of SciPy break while the rest still imports.
SYSTEM_IMPORTS = (*SYSTEM_SCIENCE, "scipy.stats", "scipy.signal")


def import_problems(
    python: str, names: Sequence[str], account: Account, timeout: float, after_torch: Sequence[str] = ()
) -> Dict[str, Optional[str]]:
    """None for each that imports. They are tried apart only if they fail together."""
    together = run_probe(python, _import_probes.import_all, names, account=account, timeout=timeout).answer
    if together:
        return {name: f"No module named {name!r}" if name in together["absent"] else None for name in names}
    tried = {name: import_status(python, name, timeout, account, ["torch"] * (name in after_torch)) for name in names}
    return {name: None if found["status"] == "ok" else found["error"] for name, found in tried.items()}


def at_stake(
    environment: Environment, changing: Iterable[str], listed: Iterable[str], removed: Sequence[str]
) -> List[str]:
    present = environment.distributions()
    names = ({*dependants([*changing, *removed], present), *map(requirement_name, listed)} & set(present)) - set(
        removed
    )
    with environment.owner.acting():
        modules = filter(None, (import_name(present[name]) for name in names))
        return sorted({*modules, *SYSTEM_IMPORTS}, key=lambda module: (module != "torch", module))


def watched_imports(environment: Environment, names: Sequence[str], timeout: float) -> Dict[str, Optional[str]]:
    """As the environment's user. An extension finds its libraries only once torch is imported."""
    present, account = environment.distributions(), environment.owner
    with account.acting():
        extensions = [import_name(present[name]) for name in environment.state["packages"] if name in present]
    return import_problems(environment.python, names, account, timeout, list(filter(None, extensions)))

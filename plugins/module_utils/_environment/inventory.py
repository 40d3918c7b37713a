"""The packages that a Python sees, and which of them need which."""

from typing import Callable, Dict, Iterable, List, Mapping, Optional, Sequence, Set

from .._base.errors import Refusal
from .._base.typed import TypedDict
from .._formats.distributions import Distribution, installed, requirement_name
from .._process import probes
from .._process.account import Account
from .._process.child import run_probe
from .._process.probe_answers import PythonView


class Described(TypedDict):
    version: Optional[str]
    requires: List[str]


def described(distributions: Mapping[str, Distribution]) -> Dict[str, Described]:
    """For the controller, which can compare versions."""
    return {name: {"version": found.version, "requires": list(found.declared)} for name, found in distributions.items()}


def visible(folders: Sequence[str], account: Account) -> Dict[str, Distribution]:
    """folders is a Python's search path, so the first copy of a package wins."""
    found: Dict[str, Distribution] = {}
    with account.acting():
        for folder in reversed(folders):
            try:
                found.update(installed(folder))
            except OSError:  # Python passes over such a folder too.
                continue
    return found


def python_view(python: str, account: Account) -> PythonView:
    outcome = run_probe(python, probes.python_view, account=account, PYTHONPATH="")
    if outcome.answer is None:
        raise Refusal(f"{python} does not start ({outcome.problem}). Put that right and run again.")
    return outcome.answer


def needed_by(requirements: Iterable[str], present: Mapping[str, Distribution]) -> Set[str]:
    """Their names, and those of all that they need in turn."""
    needed: Set[str] = set()
    new = set(map(requirement_name, requirements))
    while new:
        needed |= new
        new = {requirement_name(line) for name in new if name in present for line in present[name].requires} - needed
    return needed


def dependants(names: Iterable[str], present: Mapping[str, Distribution]) -> Set[str]:
    """With those that need one of them only for an extra, since pip does not note which extras were installed."""
    changed = set(names)
    return {
        name
        for name, found in present.items()
        if changed & {*needed_by([name], present), *map(requirement_name, found.declared)}
    }


def version_in(present: Mapping[str, Distribution], name: str) -> Optional[str]:
    return present[name].version if name in present else None


def leading_to(names: Callable[[str], object], present: Mapping[str, Distribution]) -> Dict[str, Described]:
    """Just the packages through which one of those names may be needed, and just those needs."""
    needs = {name: {line: requirement_name(line) for line in found.declared} for name, found in present.items()}
    leading: Set[str] = set()
    new = {need for each in needs.values() for need in each.values() if names(need)}
    while new:
        leading |= new
        new = {name for name, each in needs.items() if not new.isdisjoint(each.values())} - leading
    lines = {name: [line for line, need in each.items() if need in leading] for name, each in needs.items()}
    return {name: {"version": present[name].version, "requires": each} for name, each in lines.items() if each}

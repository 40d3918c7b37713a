"""Keeps the system's pandas, SciPy and matplotlib working beside the numpy that an environment brings."""

import re
from typing import Dict, List, Optional, Sequence

from .._base.versions import numbers
from .._facts.detect import SYSTEM_PYTHON
from .._formats.distributions import requirement_name
from .._process import probes
from .._process.account import Account
from .._process.child import run_probe
from .import_watch import SYSTEM_SCIENCE

# JetPack 4's SciPy 0.19 needs parts of numpy that are gone from 1.18. This is the last for Python 3.6.
SCIPY_FOR_PYTHON_3_6 = "scipy==1.5.4"


def first_unfit_numpy(system_numpy: str) -> Optional[str]:
    """1.24 dropped aliases such as numpy.bool, and 2 changed the binary interface."""
    return "1.24" if numbers(system_numpy) < (1, 20) else "2" if numbers(system_numpy) < (2,) else None


def _stays_below(line: str, version: str) -> bool:
    limit = (*numbers(version), 0, 0)[:3]
    for sign, named in re.findall(r"(<=?|===?|~=)\s*([\d.]+\*?)", line.partition(";")[0]):
        fixed = numbers(named)[:-1] if sign == "~=" else numbers(named)
        highest = (*fixed, 999, 999)[:3] if sign == "~=" or named.endswith("*") else (*fixed, 0, 0)[:3]
        if highest < limit or (sign == "<" and highest == limit):
            return True
    return False


def science_defaults(
    system_numpy: str, present: Sequence[str], python: str, listed: Sequence[str], constraints: Sequence[str]
) -> Dict[str, List[str]]:
    """A user who names numpy lifts the bound, and then gets builds of the three that fit it."""
    names, unfit = set(map(requirement_name, listed)), first_unfit_numpy(system_numpy)
    at_risk = [name for name in SYSTEM_SCIENCE if name in present and name not in names]
    if numbers(python)[:2] == (3, 6):  # Its last numpy is 1.19.
        needs_scipy = "scipy" in at_risk and numbers(system_numpy) < (1, 18)
        return {"requirements": [SCIPY_FOR_PYTHON_3_6] if needs_scipy else [], "constraints": []}
    if unfit is None or "numpy" not in names:
        return {"requirements": [], "constraints": [f"numpy<{unfit}"] if unfit else []}
    on_numpy = [line for line in [*listed, *constraints] if requirement_name(line) == "numpy"]
    return {"requirements": [] if any(_stays_below(line, unfit) for line in on_numpy) else at_risk, "constraints": []}


def system_versions(account: Account) -> Dict[str, str]:
    """Of the numpy and the cv2 that the system's Python has."""
    found = run_probe(SYSTEM_PYTHON, probes.system_packages, ["numpy"], account=account).answer
    names = [*found["present"], *(["cv2"] if found["cv2_folder"] else [])] if found else []
    return (run_probe(SYSTEM_PYTHON, probes.system_versions, names, account=account).answer or {}) if names else {}

"""The import status of packages, each tried in a process of its own."""

import shutil
from typing import Any, Dict, Optional, Sequence

from . import _probes
from ._account import Account
from ._child import run_probe
from ._errors import Refusal

MAX_PACKAGES = 500


def import_status(python: str, name: str, timeout: float, account: Optional[Account]) -> Dict[str, Any]:
    outcome = run_probe(python, _probes.import_package, name, account=account, timeout=timeout)
    status = "timeout" if outcome.timed_out else "crashed" if outcome.signal else "error"
    return {
        "status": status,
        "version": None,
        "path": None,
        "error": outcome.problem,
        "signal": outcome.signal,
        "gpu_archs": None,
        **(outcome.answer or {}),
    }


def import_statuses(python: str, names: Sequence[str], timeout: float, user: Optional[str]) -> Dict[str, Any]:
    if shutil.which(python) is None:
        raise Refusal(f"There is no Python at {python}. Name an interpreter that exists on this board.")
    if len(names) > MAX_PACKAGES:
        raise Refusal(f"{len(names)} packages were named; the limit is {MAX_PACKAGES}.")
    if timeout <= 0:
        raise Refusal(f"timeout is {timeout:g}. Give a positive number of seconds.")
    account = Account(user) if user else None
    if account:
        account.require_reachable()
    return {name: import_status(python, name, timeout, account) for name in (name.strip() for name in names)}

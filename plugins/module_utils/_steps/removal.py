"""An uninstall: the steps' removals in reverse order, and last our own records."""

import os
from typing import Dict, List, NamedTuple

from .._apt.cuda_source import PINNED_LINK
from .._apt.install import JOURNAL
from .._apt.views import package_states
from .._base.changes import RECORD, Changes
from .._environment.local_fact import listed_environments
from .._environment.record import all_records
from .._facts.toolkits import DEFAULT_LINK
from .._model.removal import Removal, RemovalOrder
from .._process.account import Account
from .._removal.data_folder import data_folders, tidy_data_folders
from .._removal.sweeping import remove_empty
from .._system import ledger
from .table import STEPS


class Removed(NamedTuple):
    left: Dict[str, str]  # Each with the reason.
    cautions: List[str]


def _places(order: RemovalOrder) -> Removal:
    def absolute(path: str) -> str:
        return os.path.normpath(Account(order.user).expand(path) if path.startswith("~") else path)

    recorded = [*(record["path"] for record in all_records()), *(listed_environments() or {})]
    environments = list(dict.fromkeys([*recorded, absolute(order.venv)]))
    named = [absolute(order.data_dir)] if order.data_dir else []
    return Removal(environments, data_folders(named, environments, order.nvme_mount), order.apt_lock_timeout)


def _leave_apt(changes: Changes) -> None:
    reasons = {"apt": "the collection installed them, and other programs may use them by now"}
    reasons["upgraded"] = "apt upgraded them along the way"
    for kind, why in reasons.items():
        states = package_states() if ledger.named(kind) else {}
        names = [name for name in ledger.named(kind) if name in states]
        changes.left.update({f"the apt packages {' '.join(names)}": why} if names else {})
    if ledger.recall(PINNED_LINK):
        changes.left[DEFAULT_LINK] = "it stays set to JetPack's own toolkit, so that the newer one does not take it"
    if os.path.exists(JOURNAL):
        changes.left[JOURNAL] = "an apt install was cut off; run 'sudo apt-get install --fix-broken', and delete this"


def _remove(names: List[str], removal: Removal, changes: Changes) -> None:
    for step in (step for step in reversed(list(STEPS.values())) if step.name in names):
        changes.step = step.name
        step.remove(removal, changes)
    is_whole = set(names) == set(STEPS)
    tidy_data_folders(removal, is_whole, changes)
    if is_whole:
        _leave_apt(changes)
        changes.write(ledger.LEDGER, None, kind=RECORD)
        remove_empty(changes, ledger.FOLDER)


def uninstall(changes: Changes, order: RemovalOrder) -> Removed:
    removal = _places(order)
    if not changes.check_mode:
        _remove(order.steps, removal, Changes(check_mode=True))  # Every refusal comes before the first change.
    _remove(order.steps, removal, changes)
    cautions, changes.warnings = changes.warnings, []  # The controller shows them, with the board's name.
    return Removed(changes.left, cautions)

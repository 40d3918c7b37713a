"""Holds on the nvidia-l4t-* packages. A hold that someone else set is never released."""

import json
import os
from typing import List, Optional

from .._base.changes import RECORD, Changes, read_text, write_atomically
from .._base.errors import Refusal, last_lines
from .._facts.dpkg import ABSENT_STATES
from .commands import run
from .lock import Patience
from .rules import PROTECTED_PREFIX
from .views import dpkg_rows

HOLDS = "/var/lib/dpkg/edgeml-jetson-holds.json"
HOLDS_FORMAT = 1


def _ours() -> List[str]:
    try:
        record = json.loads(read_text(HOLDS) or '{"format": 1, "packages": []}')
        if record["format"] != HOLDS_FORMAT:
            raise Refusal(f"{HOLDS} was written by a newer edgeml.jetson. Upgrade the collection.")
        return [str(name) for name in record["packages"]]
    except (ValueError, LookupError, TypeError):
        raise Refusal(
            f"{HOLDS} is damaged, so it is not known whose the holds are. Delete it, and release any that you do not "
            "want with 'sudo apt-mark unhold'."
        ) from None


def _mark(verb: str, names: List[str], patience: Patience) -> None:
    patience.wait_for_locks()
    marked = run("apt-mark", verb, *names)
    if marked.status:
        raise Refusal(f"apt-mark {verb} failed:\n{last_lines(marked.output)}\nPut that right and run again.")


def converge_holds(wanted: Optional[bool], lock_timeout: float, changes: Changes) -> None:
    """The record is written before the holds and removed after them, so a run that is cut off forgets none."""
    if wanted is None or not (wanted or os.path.exists(HOLDS)):
        return
    ours, patience = _ours(), Patience(lock_timeout)
    rows = [
        row for row in dpkg_rows("Package", "db:Status-Want", "db:Status-Status") if row[0].startswith(PROTECTED_PREFIX)
    ]
    if wanted:
        free = sorted(name for name, want, state in rows if want == "install" and state not in ABSENT_STATES)
        if free and changes.begin(f"hold {' '.join(free)}", ", ".join(free), "held", "not held"):
            write_atomically(HOLDS, json.dumps({"format": HOLDS_FORMAT, "packages": sorted({*ours, *free})}) + "\n")
            _mark("hold", free, patience)
        return
    held = sorted(name for name, want, _ in rows if want == "hold" and name in ours)
    if held and changes.begin(f"release {' '.join(held)}", ", ".join(held), "not held", "held"):
        _mark("unhold", held, patience)
    changes.write(HOLDS, None, kind=RECORD)

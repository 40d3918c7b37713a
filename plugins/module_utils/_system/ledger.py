"""What a board was like before we altered it, where a look cannot tell. Each entry is written before its change."""

import contextlib
import json
from typing import Any, Dict, Iterable, NamedTuple, Optional

from .._base.changes import Changes, read_text, write_atomically
from .._base.errors import Refusal

FOLDER = "/var/lib/edgeml-jetson"
LEDGER, LEDGER_FORMAT = f"{FOLDER}/ledger.json", 1
WHOLE = "whole"  # This entry says that it has been kept since the board's first run.
_MODE = 0o600  # It has a copy of daemon.json, which may hold a password.


class Entry(NamedTuple):
    was: Any
    now: Any


def _read() -> Dict[str, Entry]:
    """A damaged one counts as none, and then an uninstall leaves more."""
    with contextlib.suppress(ValueError, LookupError, TypeError, AttributeError):
        ledger = json.loads(read_text(LEDGER) or "")
        if ledger["format"] > LEDGER_FORMAT:
            raise Refusal(f"{LEDGER} was written by a newer edgeml.jetson. Upgrade the collection.")
        return {key: Entry(**each) for key, each in ledger["entries"].items()}
    return {}


def _write(entries: Dict[str, Entry]) -> None:
    ledger = {"format": LEDGER_FORMAT, "entries": {key: each._asdict() for key, each in entries.items()}}
    write_atomically(LEDGER, json.dumps(ledger, indent=1, sort_keys=True) + "\n", is_ours=True, mode=_MODE)


def note_all(keys: Iterable[str], was: Any = None, now: Any = None) -> None:
    """What it was before our first change stays."""
    old = _read()
    new = {**old, **{key: Entry(old[key].was if key in old else was, now) for key in keys}}
    if new != old:
        _write(new)


def note(key: str, was: Any = None, now: Any = None) -> None:
    note_all([key], was, now)


def recall(key: str) -> Optional[Entry]:
    return _read().get(key)


def named(kind: str) -> Dict[str, Entry]:
    """The entries whose key is this kind, a space and a name, by that name."""
    return {key[len(kind) + 1 :]: each for key, each in sorted(_read().items()) if key.startswith(f"{kind} ")}


def forget(key: str, changes: Changes) -> None:
    entries = _read()
    if entries.pop(key, None) and not changes.check_mode:
        _write(entries)

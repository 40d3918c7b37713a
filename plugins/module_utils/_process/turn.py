"""The board's side of taking turns: a stamp of the run that changed it last, and the processes still at work for it.

Anyone may read those two, so that checks need no sudo. Only root can write them, or open the lock around them.
"""

import contextlib
import fcntl
import json
import os
import time
from typing import Any, Callable, Dict, Iterator, List, Optional

from .._base.changes import read_text, write_atomically
from .._base.processes import is_running, started_at
from .._base.root import Root
from .._base.typed import TypedDict

REQUEST_VARIABLE = "EDGEML_JETSON_TURN"
FOLDER = "/run/edgeml-jetson-turn"
STAMP_FORMAT = 1
LOOK, CHANGE, RELEASE = "look", "change", "release"

_roster: Optional[int] = None  # Open while this module call has the turn.


class Card(TypedDict):
    """One run, under one name of its inventory."""

    id: str
    play: str
    board: str
    who: str
    machine: str
    pid: int
    started: Optional[str]
    token: str


class Claim(TypedDict):
    writer: Card
    calls: int
    is_released: bool


class Stamp(Claim):
    format: int
    renewed: float


class ProcessAtWork(TypedDict):
    pid: int
    name: str


class _Deferral(TypedDict, total=False):
    is_deferred: bool


class Sight(_Deferral):
    at_work: List[ProcessAtWork]
    stamp: Optional[Stamp]
    quiet_seconds: float


class TurnRequest(TypedDict):
    wish: str
    writer: Card
    seen: Optional[str]
    is_last: bool


def enlist() -> None:
    """Keeps other runs out while this process lives. Unlike an inherited lock, it passes to no daemon and no user."""
    if _roster is not None:
        os.write(_roster, f"{os.getpid()} {started_at(os.getpid())}\n".encode())


def mark_of(stamp: Optional[Stamp]) -> str:
    """It differs after each call that may have changed the board."""
    return f"{stamp['writer']['id']} {stamp['calls']}" if stamp else ""


def _read_stamp() -> Optional[Stamp]:
    with contextlib.suppress(ValueError, TypeError, KeyError):
        stamp: Stamp = json.loads(read_text(f"{FOLDER}/stamp.json") or "")
        if stamp["format"] == STAMP_FORMAT and stamp["renewed"] <= time.monotonic():
            return stamp
    return None


def _write_stamp(stamp: Claim) -> None:
    """The time is that since the boot, which no setting of a clock moves."""
    text = json.dumps({**stamp, "format": STAMP_FORMAT, "renewed": time.monotonic()})
    write_atomically(f"{FOLDER}/stamp.json", text, is_ours=True)


def _at_work() -> List[ProcessAtWork]:
    rows = (line.partition(" ") for line in (read_text(f"{FOLDER}/processes") or "").splitlines())
    pids = [int(pid) for pid, _, started in rows if pid.isdigit() and is_running(int(pid), started)]
    return [{"pid": pid, "name": Root().text(f"/proc/{pid}/comm").strip() or "a process"} for pid in pids]


def _sight() -> Sight:
    at_work, stamp = _at_work(), _read_stamp()  # In this order, since a call renews the stamp before it signs off.
    return {"at_work": at_work, "stamp": stamp, "quiet_seconds": time.monotonic() - stamp["renewed"] if stamp else 0}


@contextlib.contextmanager
def _locked() -> Iterator[None]:
    os.makedirs(FOLDER, exist_ok=True)
    descriptor = os.open(f"{FOLDER}/lock", os.O_WRONLY | os.O_CREAT, 0o600)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _deferred(sight: Sight) -> Dict[str, Any]:
    reason = "Another run is changing this board, or has just done so. Run again once it has ended."
    return {"failed": True, "msg": reason, "turn": {**sight, "is_deferred": True}}


def _look(work: Callable[[], Dict[str, Any]]) -> Dict[str, Any]:
    before = _sight()
    if before["at_work"]:
        return _deferred(before)
    result, after = work(), _sight()
    return _deferred(after) if after["at_work"] or after["stamp"] != before["stamp"] else {**result, "turn": after}


def _may_take(stamp: Optional[Stamp], request: TurnRequest) -> bool:
    if stamp is None or stamp["writer"]["id"] == request["writer"]["id"]:
        return True
    return bool(stamp["is_released"] if request["seen"] is None else request["seen"] == mark_of(stamp))


def _renew(writer: Card, releases: bool) -> None:
    stamp = _read_stamp()
    if stamp and stamp["writer"]["id"] == writer["id"]:
        stamp["is_released"] = releases or stamp["is_released"]
        _write_stamp(stamp)


def _change(request: TurnRequest, work: Callable[[], Dict[str, Any]]) -> Dict[str, Any]:
    global _roster
    with _locked():
        sight = _sight()
        if sight["at_work"] or not _may_take(sight["stamp"], request):
            return _deferred(sight)
        _roster = os.open(f"{FOLDER}/processes", os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND, 0o644)
        enlist()
        calls = sight["stamp"]["calls"] + 1 if sight["stamp"] else 1
        _write_stamp({"writer": request["writer"], "calls": calls, "is_released": request["is_last"]})
    try:
        return work()
    finally:
        with _locked():
            _renew(request["writer"], releases=False)
            os.ftruncate(_roster, 0)
            os.close(_roster)
            _roster = None


def in_turn(request: TurnRequest, work: Callable[[], Dict[str, Any]]) -> Dict[str, Any]:
    """The result of work. Under "turn" is what the controller has to judge, unless this run has the board."""
    if request["wish"] == LOOK or os.geteuid() != 0:
        return _look(work)
    if request["wish"] == CHANGE:
        return _change(request, work)
    with _locked():
        _renew(request["writer"], releases=True)
    return work()

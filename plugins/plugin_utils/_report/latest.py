"""Each board's latest result, carried from one report.json to the next."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .changes import DRIFT
from .fleet import LEARNED, SCHEMA_VERSION, BoardReport, FleetReport, board_report

Latest = dict[str, Any]  # A board's entry, with at, playbook, check_mode, learned_at and drift.


def _entry(board: Mapping[str, Any], report: Mapping[str, Any]) -> Latest:
    run = {"playbook": report.get("playbook"), "check_mode": report.get("check_mode", False)}
    times = {"at": report["generated_at"], "learned_at": report["generated_at"]}
    return {**board_report(board["name"], {}), **run, **times, "drift": None, **board}


def earlier_results(file: Path) -> dict[str, Latest]:
    """A report without them has its own boards."""
    report = json.loads(file.read_bytes())
    if report["schema_version"] != SCHEMA_VERSION:
        raise ValueError("it has another schema_version")
    return {board["name"]: _entry(board, report) for board in report.get("latest", report["boards"])}


def _updated(old: Latest | None, board: BoardReport, report: FleetReport) -> Latest:
    new, names = _entry(board, report), [check["name"] for check in board["checks"]]
    has_changed = bool(board["changes"]) and not report["check_mode"]
    drift = {"at": new["at"], "changes": board["changes"]} if names == [DRIFT] else None
    new["drift"] = drift or (old["drift"] if old and not has_changed else None)
    has_new_torch = has_changed and any(change["step"] in ("cuda", "pytorch") for change in board["changes"])
    if old is None or has_new_torch or new["gpu"] or (old["playbook"] == DRIFT and drift):
        return new
    if report["check_mode"] or not names:  # It says nothing of whether the board works.
        return {**old, "drift": new["drift"]}
    return {**new, **{key: old[key] for key in LEARNED if new[key] is None}, "learned_at": old["learned_at"]}


def latest_results(report: FleetReport, earlier: Mapping[str, Latest]) -> list[Latest]:
    now = {board["name"]: _updated(earlier.get(board["name"]), board, report) for board in report["boards"]}
    return [entry for _, entry in sorted({**earlier, **now}.items())]

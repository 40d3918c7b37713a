"""The report as data: the JSON document, from which the table, the XML and the page are made."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timezone
from typing import Any, NamedTuple, TypedDict, cast

from ...module_utils._base.changes import Change
from ...module_utils._model.wire import to_data
from ...module_utils._verdict.findings import ALARMS, ReportedCheck, status_of
from .changes import DRIFT, change_lines, difference_lines, grouped, reviewed

SCHEMA_VERSION = 1
STATUSES = ("failed", "unreachable", "not_checked", "warning", "passed")
LEARNED = ("facts", "user", "python", "service", "gpu", "torch", "packages", "environments")
_STATE = ("power_mode", "pending_power_mode", "free_bytes", "disk_swap_bytes", "zram_bytes")
LEFT_OUT = "Left out, because"
_RESULTS = {"passed": "ok", "warning": "ok, with warnings", "not_checked": "not checked"}


class BoardReport(TypedDict):
    """The keys that code reads. docs/report.md has the rest."""

    name: str
    status: str
    notes: list[str]
    checks: list[ReportedCheck]
    changes: list[dict[str, Any]]
    left: list[dict[str, str]]


class FleetReport(TypedDict):
    schema_version: int
    generated_at: str
    playbook: str | None  # None for a play of the user's own.
    check_mode: bool
    summary: dict[str, int]
    boards: list[BoardReport]


class Problem(NamedTuple):
    status: str
    causes: Sequence[Mapping[str, str]]
    boards_by_reason: dict[str, list[str]]

    @property
    def boards(self) -> list[str]:
        return list(dict.fromkeys(board for boards in self.boards_by_reason.values() for board in boards))


def board_report(name: str, record: Mapping[str, Any]) -> BoardReport:
    entry = {
        "name": name,
        "status": "unreachable" if record.get("unreachable") else status_of(record.get("checks", [])),
        **{key: record.get(key) for key in (*LEARNED, *_STATE)},
        "notes": record.get("notes", []),
        "checks": record.get("checks", []),
        "changes": to_data(reviewed(record.get("changes", []))),
        "left": record.get("left", []),
    }
    return cast(BoardReport, entry)


def fleet_report(
    records: Mapping[str, Mapping[str, Any]], playbook: str | None = None, check_mode: bool = False
) -> FleetReport:
    boards = [board_report(name, record) for name, record in sorted(records.items())]
    return {
        "schema_version": SCHEMA_VERSION,
        "generated_at": datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "playbook": playbook,
        "check_mode": check_mode,
        "summary": {status: sum(board["status"] == status for board in boards) for status in STATUSES},
        "boards": boards,
    }


def change_groups(report: FleetReport, is_short: bool = False) -> list[tuple[list[str], Sequence[str]]]:
    def lines(board: BoardReport) -> list[str]:
        changes = [Change(**each) for each in board["changes"]]
        if report["playbook"] == DRIFT:
            return difference_lines(changes)
        return change_lines(changes, report["check_mode"], is_short)

    return grouped({board["name"]: lines(board) for board in report["boards"]})


def left_groups(report: FleetReport) -> list[tuple[list[str], Sequence[str]]]:
    return grouped(
        {board["name"]: [f"{each['what']}: {each['why']}" for each in board["left"]] for board in report["boards"]}
    )


def result_of(board: BoardReport, playbook: str | None, check_mode: bool) -> str:
    """The status, in the words that suit this kind of run."""
    status, names = board["status"], [check["name"] for check in board["checks"]]
    if names == [DRIFT]:
        return "in step" if status == "passed" else "differs"
    if status == "not_checked" and LEFT_OUT in "".join(board["notes"]):
        return "left out"
    if status == "not_checked" and playbook == "uninstall":
        return "nothing to remove" if not board["changes"] else "would be removed" if check_mode else "removed"
    if status == "not_checked" and check_mode and board["changes"]:
        return "would change"
    return _RESULTS.get(status, status)


def problems(boards: Sequence[BoardReport]) -> list[Problem]:
    """Failures and then warnings, grouped by their likeliest cause, or by their words where none is known."""
    found: dict[tuple[str, ...], Problem] = {}
    for board in boards:
        for check in (check for check in board["checks"] if check["status"] in ALARMS and check["name"] != DRIFT):
            reason = f"{check['name']}: {check['reason']}"
            # A fix can differ between boards, since it is fitted to each.
            key = (check["causes"][0]["id"], check["causes"][0]["fix"]) if check["causes"] else (reason,)
            problem = found.setdefault((check["status"], *key), Problem(check["status"], check["causes"], {}))
            problem.boards_by_reason.setdefault(reason, []).append(board["name"])
    return sorted(found.values(), key=lambda problem: (ALARMS.index(problem.status), -len(problem.boards)))

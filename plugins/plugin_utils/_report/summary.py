"""Gathers what a run's tasks have reported, and closes the run with it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ...module_utils._base.names import printable
from ...module_utils._explain.board import Board
from ...module_utils._model.plan import BuildLine
from ...module_utils._verdict.findings import Finding
from .changes import DRIFT
from .files import write_report
from .fleet import FleetReport, board_report, change_groups, fleet_report, left_groups, problems, result_of
from .rollout import SKIPPED, closing_lines, why_left_out
from .table import PLAN_COLUMNS, RESULT_COLUMNS, SHORT_COLUMNS, Row, fitted, list_text, render

_COLUMNS = {"plan": PLAN_COLUMNS, "bundle": PLAN_COLUMNS, DRIFT: SHORT_COLUMNS, "uninstall": SHORT_COLUMNS}


class Summary:
    def __init__(self) -> None:
        self.rows: dict[str, Row] = {}
        self.playbook, self.check_mode = "", False
        self.folders: set[str] = set()
        self.builds: dict[str, list[BuildLine]] = {}

    @property
    def _columns(self) -> tuple[str, ...]:
        return _COLUMNS.get(self.playbook, RESULT_COLUMNS)

    def add(self, board: str, reports: Sequence[Mapping[str, Any]]) -> None:
        """Those of one task."""
        self.rows.setdefault(board, Row()).has_begun |= not any("folder" in report for report in reports)
        for report in reports:
            self._add(board, report)

    def _add(self, board: str, report: Mapping[str, Any]) -> None:
        row, cells = self.rows[board], report.get("cells", {})
        for other in report.get("boards", []):
            self.rows.setdefault(other, Row())
        self.folders |= {report["folder"]} if "folder" in report else set()
        self.check_mode = report.get("check_mode", self.check_mode)
        row.warnings += report.get("warnings", [])
        row.record.update(report.get("record", {}))
        row.record.setdefault("changes", []).extend(report.get("changes", []))
        planned_only = self._columns == RESULT_COLUMNS and "Why" in cells
        row.cells.update(
            {name: cell for name, cell in cells.items() if not (planned_only and name.startswith("torch"))}
        )
        row.notes = [*([] if report.get("replaces_notes") else row.notes), *report.get("notes", [])]
        if report.get("is_off"):
            row.notes, row.record["notes"], row.cells["Why"] = [SKIPPED], [SKIPPED], "unreachable"
        if self._columns == PLAN_COLUMNS and "builds" in report:
            self.builds[board] = [BuildLine(**line) for line in report["builds"]]

    def end(self, board: str, finding: Finding, is_unreachable: bool) -> None:
        row = self.rows[board]
        checks = [*row.record.get("checks", []), finding.explained(Board(row.record.get("facts")))]
        row.record.update(checks=checks, unreachable=is_unreachable)
        row.cells["Why"], row.has_begun = "unreachable" if is_unreachable else "refused", True
        self.builds.pop(board, None)

    def _note_those_left_out(self) -> None:
        stoppers = {
            name: board_report(name, row.record)["status"]
            for name, row in sorted(self.rows.items())
            if SKIPPED not in row.notes
        }
        why = why_left_out(
            *([name for name in stoppers if stoppers[name] == status] for status in ("failed", "unreachable"))
        )
        for row in (row for row in self.rows.values() if not row.has_begun):
            row.notes, row.record["notes"] = [why], [why]

    def _lists(self, report: FleetReport) -> list[str]:
        title = "Differences" if self.playbook == DRIFT else "Would change" if self.check_mode else "Changed"
        lists = [list_text(title, *group) for group in change_groups(report, is_short=True)]
        return lists + [
            list_text("Would be left" if self.check_mode else "Left", *group) for group in left_groups(report)
        ]

    def close(self, job_folder: str | None) -> tuple[str, str]:
        """Writes the report, also into a job's own folder. Returns the table with its lists, and the last lines."""
        self._note_those_left_out()
        report = fleet_report({name: row.record for name, row in self.rows.items()}, self.playbook, self.check_mode)
        for board in report["boards"]:
            self.rows[board["name"]].cells["Result"] = result_of(board, self.playbook, self.check_mode)
        table = render(dict(sorted(self.rows.items())), self._columns, problems(report["boards"]), self._lists(report))
        folders = [Path(folder) for folder in sorted(self.folders)]
        written = [fitted(write_report(report, folder)) for folder in folders]
        if job_folder and folders:
            write_report(report, Path(job_folder, "jetson-reports"))
        return table, "\n".join([*map(printable, closing_lines(report, next(iter(folders), None))), *written])

"""Where the report's files go, and the two that programs read."""

import contextlib
import json
import os
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

from jinja2 import TemplateError

from ...module_utils._base.changes import write_atomically
from ...module_utils._base.errors import Refusal
from ...module_utils._base.names import printable
from ...module_utils._verdict.findings import ReportedCheck
from .._store.folder_lock import alone_in
from .fleet import BoardReport, FleetReport
from .latest import Latest, earlier_results, latest_results
from .page import html_page

DEFAULT_FOLDER = "./jetson-reports"
_LOST_OR_DAMAGED = (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError, TemplateError)


def report_folder(named: str, inventory_sources: Sequence[str]) -> Path:
    """Ansible would read the reports in an inventory folder as hosts, but skips a name that starts with a dot."""
    folder = Path(named).expanduser().resolve()
    for source in (Path(source).resolve() for source in inventory_sources if os.path.isdir(source)):
        if not folder.is_relative_to(source) or any(part.startswith(".") for part in folder.relative_to(source).parts):
            continue
        if named == DEFAULT_FOLDER:
            return folder.with_name(f".{folder.name}")
        raise Refusal(
            f"jetson_report_dir is {named}, inside the inventory folder {source}, where Ansible would read the reports "
            "as hosts. Choose a folder outside it."
        )
    return folder


def _case(suite: ElementTree.Element, board: BoardReport, check: ReportedCheck) -> None:
    names = {"classname": printable(board["name"]), "name": printable(check["name"])}
    case = ElementTree.SubElement(suite, "testcase", names, time=f"{check['seconds'] or 0:.3f}")
    reason = printable(check["reason"] or "")
    advice = [f"Cause ({cause['id']}): {cause['cause']}\nFix: {cause['fix']}" for cause in check["causes"]]
    if check["status"] == "warning":
        ElementTree.SubElement(case, "system-out").text = "\n\n".join([f"Warning: {reason}", *advice])
    elif check["status"] != "passed":
        kind = {"skipped": "skipped", "failed": "error" if board["status"] == "unreachable" else "failure"}
        ending = ElementTree.SubElement(case, kind[check["status"]], message=reason.split("\n")[0][:300])
        ending.text = "\n\n".join([reason, *advice])


def junit_xml(report: FleetReport) -> str:
    unchecked: ReportedCheck = {
        "name": "verify",
        "status": "skipped",
        "reason": "It was not checked.",
        "causes": [],
        "seconds": 0,
    }
    suites = ElementTree.Element("testsuites", name="edgeml.jetson")
    for board in report["boards"]:
        suite = ElementTree.SubElement(suites, "testsuite", name=printable(board["name"]))
        suite.set("timestamp", report["generated_at"].removesuffix("Z"))
        for check in board["checks"] or [unchecked]:
            _case(suite, board, check)
    for parent in (suites, *suites):
        for count, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
            parent.set(count, str(len(parent.findall(f".//{tag}"))))
    ElementTree.indent(suites)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(suites, encoding="unicode")}\n'


def _texts(report: FleetReport, earlier: dict[str, Latest]) -> dict[str, str]:
    latest = latest_results(report, earlier)
    return {
        "json": json.dumps({**report, "latest": latest}, indent=1) + "\n",
        "xml": junit_xml(report),
        "html": html_page(report, latest),
    }


def write_report(report: FleetReport, folder: Path) -> str:
    """Returns a line for the terminal. A report that cannot be written does not undo a run."""
    note = ""
    try:
        with alone_in(folder):  # So that the files are of one run, and no other run's boards are lost.
            try:
                files = _texts(report, earlier_results(folder / "report.json"))
            except _LOST_OR_DAMAGED:
                files = _texts(report, {})
                with contextlib.suppress(FileNotFoundError):
                    (folder / "report.json").replace(folder / "report-unread.json")
                    note = " The earlier one could not be read, and is now report-unread.json."
            for suffix, text in files.items():
                write_atomically(str(folder / f"report.{suffix}"), text)
    except OSError as error:
        return printable(f"No report was written: {error}. Set jetson_report_dir to another folder.")
    return printable(f"The report is {folder / 'report.html'}, with report.json and report.xml beside it.{note}")

"""The report as one HTML page that loads nothing."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment
from markupsafe import Markup

from ...module_utils._base.names import printable
from .._catalog.values import nested
from .fleet import STATUSES, FleetReport, change_groups, left_groups, problems, result_of
from .latest import Latest

TEMPLATE = Path(__file__).parents[1] / "data" / "report.html.j2"


def _shown(value: Any) -> Any:
    """The template's own macros give Markup, which is finished."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _field(board: Mapping[str, Any], path: str) -> Any:
    value = nested(board, path)
    return "\N{EN DASH}" if value is None else value


def html_page(report: FleetReport, latest: Sequence[Latest]) -> str:
    environment = Environment(autoescape=True, finalize=_shown, trim_blocks=True, lstrip_blocks=True)
    environment.filters.update(
        field=_field,
        words=lambda text: text.replace("_", " "),
        time=lambda text: f"{str(text)[:16].replace('T', ' ')} UTC",
        result=lambda board, run: result_of(board, run["playbook"], run["check_mode"]),
    )
    names = {board["name"] for board in report["boards"]}
    boards = sorted(report["boards"], key=lambda board: STATUSES.index(board["status"]))
    others = sorted(
        (each for each in latest if each["name"] not in names), key=lambda each: STATUSES.index(each["status"])
    )
    return environment.from_string(TEMPLATE.read_text(encoding="utf-8")).render(
        report=report,
        boards=boards,
        others=others,
        latest={each["name"]: each for each in latest},
        results=Counter(
            (board["status"], result_of(board, report["playbook"], report["check_mode"])) for board in boards
        ),
        anchors={board["name"]: f"board-{number}" for number, board in enumerate([*boards, *others])},
        problems=problems(boards),
        changes=change_groups(report),
        left=left_groups(report),
    )

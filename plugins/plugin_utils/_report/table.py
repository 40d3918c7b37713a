"""The table that closes a run."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...module_utils._base.names import first_of, printable
from ...module_utils._base.wrapping import WIDEST, lines_of
from .fleet import Problem
from .terminal import is_terminal

MOST_NAMES, MOST_REASONS = 20, 4
PLAN_COLUMNS = ("Module", "JetPack", "L4T", "torch", "torchvision", "CUDA", "Why")
SHORT_COLUMNS = ("Module", "JetPack", "Result")
RESULT_COLUMNS = ("Module", "JetPack", "torch", "torchvision", "GPU", "Result")


@dataclass
class Row:
    cells: dict[str, str | None] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    record: dict[str, Any] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)  # Those that were held back until the end.
    has_begun: bool = False


def names_of(boards: Sequence[str]) -> str:
    return first_of(boards, MOST_NAMES)


def _width() -> int:
    return shutil.get_terminal_size().columns if is_terminal() else WIDEST


def _wrapped(text: str) -> list[str]:
    """All but the first line is indented, so that no board's text can pass for a line of the table."""
    return [
        line
        for number, paragraph in enumerate(printable(text).splitlines())
        for line in lines_of(paragraph, _width(), "  " if number else "", "  ")
    ]


def fitted(text: str) -> str:
    """A log keeps it on one line."""
    return "\n".join(_wrapped(text)) if is_terminal() else text


def problem_text(problem: Problem) -> str:
    reasons, causes = list(problem.boards_by_reason), problem.causes
    lines = [f"{names_of(problem.boards)}: {problem.status}", *reasons[:MOST_REASONS]]
    lines += [f"And {len(reasons) - MOST_REASONS} more like these."] if reasons[MOST_REASONS:] else []
    lines += [f"Cause: {causes[0]['cause']}", f"Fix: {causes[0]['fix']}"] if causes else []
    lines += [f"See docs/troubleshooting.md: {', or '.join(cause['id'] for cause in causes)}."] if causes else []
    return printable("\n".join(lines))


def list_text(title: str, boards: Sequence[str], lines: Sequence[str]) -> str:
    items = [part for line in lines for part in lines_of(" ".join(line.split()), _width(), "  - ", "    ")]
    return "\n".join([*_wrapped(f"{title} on {names_of(boards)}:"), *items])


def _folded(columns: Sequence[str], board: str, *cells: str) -> list[str]:
    """The last column is the one that matters most."""
    others = [f"{column}: {cell}" for column, cell in zip(columns[:-1], cells[:-1], strict=True) if cell != "-"]
    return _wrapped(f"{board}: {cells[-1]}\n{', '.join(others)}")


def _table(rows: Mapping[str, Row], columns: Sequence[str]) -> list[str]:
    """On a terminal that is too narrow for it, each board gets a paragraph."""
    table = [["Board", *columns]]
    table += [[board, *(row.cells.get(column) or "-" for column in columns)] for board, row in rows.items()]
    table = [[printable(" ".join(str(cell).split()))[:60] for cell in line] for line in table]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = ["  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip() for line in table]
    if is_terminal() and max(map(len, lines)) > _width():
        return [line for row in table[1:] for line in _folded(columns, *row)]
    return lines


def render(
    rows: Mapping[str, Row], columns: Sequence[str], problems: Sequence[Problem] = (), lists: Sequence[str] = ()
) -> str:
    lines = _table(rows, columns)
    boards_by_note: dict[str, list[str]] = {}
    for board, row in rows.items():
        for note in dict.fromkeys([*row.notes, *row.warnings]):
            boards_by_note.setdefault(note, []).append(board)
    if boards_by_note:
        lines.append("")
    for note, boards in boards_by_note.items():
        lines += _wrapped(f"{names_of(boards)}: {note}")
    for text in lists:
        lines += ["", text]
    for problem in problems:
        lines += ["", *_wrapped(problem_text(problem))]
    return "\n".join(lines)

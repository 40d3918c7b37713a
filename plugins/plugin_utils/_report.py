"""The table that closes a run."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

WIDTH = 120
PLAN_COLUMNS = ("Module", "JetPack", "L4T", "torch", "torchvision", "CUDA", "Why")
RESULT_COLUMNS = ("Module", "JetPack", "torch", "torchvision", "GPU", "Result")


@dataclass
class Row:
    cells: dict[str, str | None] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def printable(text: str) -> str:
    """Text from a board must not steer the terminal."""
    return "".join(char if char.isprintable() or char == "\n" else ascii(char)[1:-1] for char in text)


def render(rows: Mapping[str, Row], columns: Sequence[str]) -> str:
    table = [["Board", *columns]]
    table += [[board, *(row.cells.get(column) or "-" for column in columns)] for board, row in rows.items()]
    table = [[printable(" ".join(str(cell).split()))[:60] for cell in line] for line in table]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = ["  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip() for line in table]

    boards_by_note: dict[str, list[str]] = {}
    for board, row in rows.items():
        for note in dict.fromkeys(row.notes):
            boards_by_note.setdefault(note, []).append(board)
    if boards_by_note:
        lines.append("")
    for note, boards in boards_by_note.items():
        for number, paragraph in enumerate(printable(f"{', '.join(boards)}: {note}").splitlines()):
            lines += textwrap.wrap(
                paragraph,
                WIDTH,
                initial_indent="  " if number else "",
                subsequent_indent="  ",
                break_long_words=False,
                break_on_hyphens=False,
            )
    return "\n".join(lines)

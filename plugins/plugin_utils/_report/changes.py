"""A board's changes in words: as things to do, or as differences."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence

from ...module_utils._base.changes import ABSENT, APT, CODE, FILE, PACKAGE, RECORD, Change
from ...module_utils._base.names import first_of

DRIFT = "drift"  # The one check of drift.yml.
_RECORDS = Change(
    "", "update the collection's own records", RECORD, "the collection's own records", "up to date", "out of date"
)
_WORTH_SAYING_BYTES = 10_000_000
_MOST_IN_SHORT = 3
_APT, _WRITE = "install with apt", "write"

Part = tuple[str, str | None]  # A line, or the start of one and an item that others may join.


def reviewed(changes: Iterable[Change]) -> list[Change]:
    """Each once. Our records follow from the rest, and are named only where nothing else changes."""
    by_text: dict[str, Change] = {}
    for change in changes:
        by_text.setdefault(change.text, change)
    listed = [change for change in by_text.values() if change.kind != RECORD]
    return listed or [_RECORDS] * bool(by_text)


def size_words(size: int) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:,.0f} MB" if size >= 1e6 else "under 1 MB"


def _deed(change: Change) -> Part:
    size = f" ({size_words(change.size)})" if change.size and change.size >= _WORTH_SAYING_BYTES else ""
    if change.kind == APT and change.found == ABSENT:
        return _APT, change.subject + size
    if change.kind == PACKAGE and change.wanted == ABSENT:
        return f"remove from {change.place}", f"{change.subject} {change.found}"
    if change.kind == PACKAGE and change.found == ABSENT:
        return f"install in {change.place}", change.text.removeprefix("install ").removesuffix(
            f" in {change.place}"
        ) + size
    if change.kind in (FILE, CODE):
        return "remove" if change.wanted == ABSENT else _WRITE, change.subject
    return change.text + size, None


def _difference(change: Change) -> Part:
    if not change.subject:
        return f"site.yml would also {change.text}", None
    if change.kind == APT and change.found == ABSENT:
        return "apt packages wanted, and found absent", change.subject
    subject = f"{change.subject} in {change.place}" if change.place else change.subject
    return f"{subject}: wanted {change.wanted}, found {change.found}", None


def _lines(changes: Sequence[Change], worded: Callable[[Change], Part], cut_short: Container[str] = ()) -> list[str]:
    lines: dict[tuple[str, bool], list[str]] = {}
    for change in changes:
        start, item = worded(change)
        lines.setdefault((start, change.is_estimate), []).extend(filter(None, [item]))
    return [
        f"{start}{' (estimate)' * is_estimate}{': ' * bool(items)}"
        + first_of(items, _MOST_IN_SHORT if start in cut_short else len(items))
        for (start, is_estimate), items in lines.items()
    ]


def _downloads(changes: Sequence[Change]) -> list[str]:
    total = sum(change.size or 0 for change in changes)
    files = [change for change in changes if change.kind == PACKAGE or change.text.startswith("load the image")]
    is_more = any(
        change.is_estimate or (change in files and change.size is None and change.wanted != ABSENT)
        for change in changes
    )
    if not total or (is_more and total < 10**6):
        return []
    return [f"download size: {'at least ' * is_more}{size_words(total)}{' (estimate)' * is_more}"]


def change_lines(changes: Sequence[Change], is_foreseen: bool, is_short: bool = False) -> list[str]:
    """What is yet to happen is always listed whole."""
    if is_foreseen:
        return [*_lines(changes, _deed), *_downloads(changes)]
    return _lines(changes, _deed, (_APT, _WRITE) if is_short else ())


def difference_lines(changes: Sequence[Change]) -> list[str]:
    return _lines(changes, _difference)


def grouped(lines_by_board: Mapping[str, Sequence[str]]) -> list[tuple[list[str], Sequence[str]]]:
    """Boards that have the same lines, the largest group first."""
    groups: dict[tuple[str, ...], list[str]] = {}
    for board, lines in lines_by_board.items():
        if lines:
            groups.setdefault(tuple(lines), []).append(board)
    return sorted(((boards, lines) for lines, boards in groups.items()), key=lambda group: -len(group[0]))

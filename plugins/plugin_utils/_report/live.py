"""What each board is doing: a line for each that is redrawn on a terminal, and now and then plain lines in a log."""

import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import IO

from ...module_utils._base.names import printable
from .._store.progress import Awaited, duration
from .table import names_of

LOG_SECONDS = 10
_STALE_SECONDS = 25  # Longer than any source of progress waits between two lines.
_WAITING = "waiting for the others"


@dataclass
class _Doing:
    task: str
    since: float | None  # None once it has ended.
    progress: str = ""
    progress_at: float = 0


def _fitted(text: str, width: int) -> str:
    """The figures are at the end, so it is the middle that goes."""
    half = (width - 3) // 3
    return text if len(text) <= width else f"{text[:half]}...{text[len(text) - (width - 3 - half) :]}"


class Live:
    def __init__(
        self, terminal: IO[str] | None, log: Callable[[str], None], now: Callable[[], float] = time.monotonic
    ) -> None:
        self._terminal, self._log, self._now = terminal, log, now
        self._boards: dict[str, _Doing] = {}
        self._logged_at, self._is_drawn = now(), False

    def begin(self, board: str, task: str) -> None:
        self._boards[board] = _Doing(task, self._now())

    def end(self, board: str, is_out: bool = False) -> None:
        if is_out:
            self._boards.pop(board, None)
        elif board in self._boards:
            self._boards[board] = _Doing(_WAITING, None)

    def progress(self, board: str, text: str) -> None:
        if (doing := self._boards.get(board)) and doing.since is not None:
            doing.progress, doing.progress_at = text, self._now()

    def _fresh_progress(self, doing: _Doing) -> str:
        is_fresh = self._now() - doing.progress_at < _STALE_SECONDS
        return doing.progress if is_fresh and not isinstance(doing.progress, Awaited) else ""

    def _progress_of(self, doing: _Doing) -> str:
        """A board that waits for a download shows it too, unless two of that name are under way."""
        if not isinstance(doing.progress, Awaited):
            return self._fresh_progress(doing)
        texts = map(self._fresh_progress, self._boards.values())
        awaited = [text for text in texts if text.startswith(f"{doing.progress}: ")]
        return awaited[0] if len(awaited) == 1 else ""

    def _text(self, doing: _Doing, has_clock: bool = True) -> str:
        if text := self._progress_of(doing):
            return " ".join(printable(text).split())
        return (
            doing.task
            if doing.since is None or not has_clock
            else f"{doing.task}, {duration(self._now() - doing.since)}"
        )

    def clear(self) -> None:
        """Before anything else is printed."""
        if self._terminal and self._is_drawn:
            self._terminal.write("\r\x1b[J")
            self._terminal.flush()
        self._is_drawn = False

    def reset(self) -> None:
        self.clear()
        self._boards.clear()

    def _draw(self, terminal: IO[str]) -> None:
        """The cursor rests on an empty line above, where a prompt of ssh's is neither hidden nor erased."""
        columns, rows = shutil.get_terminal_size()
        names = sorted(self._boards)
        if len(names) > rows - 2:
            names = sorted(sorted(names, key=lambda name: self._boards[name].since is None)[: max(rows - 3, 0)])
        width = min(max(map(len, names), default=0), columns // 3)
        lines = [
            f"{printable(name)[:width]:{width}}  {_fitted(self._text(self._boards[name]), max(columns - width - 3, 6))}"
            for name in names
        ]
        lines += [f"and {len(self._boards) - len(names)} more"] * (len(names) < len(self._boards))
        # Without wrapping, so that wide letters cannot add a line.
        terminal.write(
            "\x1b[?7l" + "".join(f"\r\n\x1b[K{line}" for line in lines) + f"\x1b[J\x1b[?7h\r\x1b[{len(lines)}A"
        )
        terminal.flush()
        self._is_drawn = True

    def _write_log(self) -> None:
        groups: dict[str, list[str]] = {}
        for name, doing in sorted(self._boards.items()):
            if doing.since is not None:
                groups.setdefault(self._text(doing, has_clock=False), []).append(name)
        for boards in groups.values():
            longest = min((self._boards[name] for name in boards), key=lambda doing: doing.since or 0)
            self._log(f"... {printable(names_of(boards))}: {self._text(longest)}")
        self._logged_at = self._now() if groups else self._logged_at

    def tick(self) -> None:
        if self._terminal and self._boards:
            self._draw(self._terminal)
        elif self._terminal:
            self.clear()
        elif self._now() - self._logged_at >= LOG_SECONDS:
            self._write_log()

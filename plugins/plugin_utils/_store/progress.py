"""How far something long has come, in one line."""

import contextlib
import contextvars
import threading
import time
from collections.abc import Callable, Iterator

from ...module_utils._formats.wheel_size import megabytes
from .download import PROGRESS_SECONDS

DEPENDENCIES = "Downloading the Python dependencies"
_QUICK_SECONDS = 3  # What ends sooner is never measured.


class Progress(str):
    """A line that the next one replaces."""


class Awaited(Progress):
    """The name in the progress of another board, whose download this one waits for. It is empty once that is over."""


@contextlib.contextmanager
def awaiting(name: str, say: Callable[[str], None]) -> Iterator[None]:
    say(Awaited(name))
    yield
    say(Awaited())


def duration(seconds: float) -> str:
    return (
        f"{seconds:.0f} s"
        if seconds < 100
        else f"{seconds / 60:.0f} min"
        if seconds < 6000
        else f"{seconds / 3600:.1f} h"
    )


def time_left(done: float, total: float | None, rate: float) -> str:
    return f", {duration((total - done) / rate)} left" if total and total > done and rate > 0 else ""


def progress(name: str, done: int, total: int | None, rate: float) -> Progress:
    of = f" of {megabytes(total)}" if total and total >= done else ""
    return Progress(f"{name}: {megabytes(done)}{of}, at {rate / 1e6:.1f} MB/s{time_left(done, total, rate)}")


@contextlib.contextmanager
def watching(
    name: str,
    measure: Callable[[], int | None],
    total: int | None,
    say: Callable[[str], None],
    is_relative: bool = False,
) -> Iterator[None]:
    """measure gives the bytes so far, or None. A relative one counts from its first answer."""
    has_ended = threading.Event()

    def watch() -> None:
        first: tuple[int, float] | None = None
        while not has_ended.wait(PROGRESS_SECONDS if first else _QUICK_SECONDS):
            if (done := measure()) is None:
                continue
            if first and not has_ended.is_set():
                gain = max(done - first[0], 0)
                say(progress(name, gain if is_relative else done, total, gain / (time.monotonic() - first[1])))
            first = first or (done, time.monotonic())

    # Ansible keeps its task in the context. Nobody waits for a measurement that hangs.
    threading.Thread(target=contextvars.copy_context().run, args=[watch], daemon=True).start()
    try:
        yield
    finally:
        has_ended.set()

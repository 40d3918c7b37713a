"""Reads a download while it is under way."""

import contextlib
import os
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

from ...module_utils._formats.unpacking import CHUNK_BYTES, unpack_arriving
from .background import in_background

POLL_SECONDS = 0.05


def _is_at(descriptor: int, path: Path) -> bool:
    with contextlib.suppress(FileNotFoundError):
        return os.path.samestat(os.fstat(descriptor), path.stat())
    return False


def growing(part: Path, goes_on: Callable[[], bool]) -> Iterator[bytes]:
    """Until the download has moved it away or begun it again. goes_on waits a moment before it says yes."""
    with part.open("rb", buffering=0) as file:
        may_grow = True
        while True:
            if chunk := file.read(CHUNK_BYTES):
                yield chunk
            elif not may_grow or os.fstat(file.fileno()).st_size < file.tell():
                return
            else:
                may_grow = goes_on() and _is_at(file.fileno(), part)


@contextlib.contextmanager
def unpacking_meanwhile(part: Path, folder: Path, filename: str) -> Iterator[Callable[[], object]]:
    """Of the wheel that is downloaded within it. What it yields waits for that work, once the download has ended."""
    has_ended = threading.Event()

    def goes_on() -> bool:
        return not has_ended.wait(POLL_SECONDS)

    def unpack() -> None:
        while filename.endswith(".whl") and goes_on():
            if part.exists():
                with contextlib.suppress(OSError):
                    unpack_arriving(growing(part, goes_on), str(folder))
                return

    with in_background(unpack) as unpacking:

        def finish() -> None:
            has_ended.set()
            unpacking.result()

        try:
            yield finish
        finally:
            has_ended.set()

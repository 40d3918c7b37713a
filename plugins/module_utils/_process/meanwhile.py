"""Lets a second core do a part of one visit."""

import contextlib
import os
import pickle
import signal
from typing import Callable, Iterator, TypeVar, cast

from .._base.memory import memory_bytes

LEAST_FREE_BYTES = 3 << 30  # With less, starting CUDA may need all that there is.
Result = TypeVar("Result")


def _can_spare() -> bool:
    return memory_bytes().get("MemAvailable", 0) >= LEAST_FREE_BYTES and len(os.sched_getaffinity(0)) > 1


@contextlib.contextmanager
def meanwhile(work: Callable[[], Result]) -> Iterator[Callable[[], Result]]:
    """For work that only reads. What it yields gives the result, and does the work itself if the fork has not."""
    if not _can_spare():
        yield work
        return
    read_end, write_end = os.pipe()
    child = os.fork()
    if not child:
        try:
            os.close(read_end)
            with open(write_end, "wb") as sending:
                sending.write(pickle.dumps(work()))
        finally:
            os._exit(0)
    os.close(write_end)

    def result() -> Result:
        with contextlib.suppress(EOFError, pickle.UnpicklingError):
            return cast(Result, pickle.load(receiving))
        return work()

    try:
        with open(read_end, "rb") as receiving:
            yield result
    finally:
        with contextlib.suppress(ProcessLookupError, ChildProcessError):
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)

"""Trying a download again. pip does so for a connection, but gives up on a file that stops halfway."""

import re
from time import sleep
from typing import Callable

from .child import Finished

LONGEST_PAUSE_SECONDS = 30

# A pip that does not compare lengths takes a cut file for a bad one.
_BROKEN_TRANSFER = re.compile(
    r"ReadTimeoutError|ProtocolError|IncompleteRead|ConnectionResetError|ssl\.SSL(EOF)?Error|incomplete-download"
    r"|DO NOT MATCH THE HASHES|Wheel .* is invalid|BadZipFile|end-of-stream marker"
)


def pause_before(retry: int) -> int:
    return min(1 << (retry - 1), LONGEST_PAUSE_SECONDS)


def is_broken_transfer(finished: Finished) -> bool:
    """A warning tells of a fault that pip has dealt with itself."""
    lines = (line for line in finished.output.splitlines() if not line.lstrip().startswith("WARNING:"))
    return finished.status != 0 and any(map(_BROKEN_TRANSFER.search, lines))


def with_retries(run_pip: Callable[[], Finished], retries: int) -> Finished:
    finished = run_pip()
    for retry in range(1, retries + 1):
        if not is_broken_transfer(finished):
            break
        sleep(pause_before(retry))
        finished = run_pip()
    return finished

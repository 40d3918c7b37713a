"""Sends a wheel on to a board while the controller is still downloading it.

Nothing depends on how that goes: the install takes a file only by its hash, and is sent whatever it then lacks.
"""

import contextlib
import posixpath
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait

from ...module_utils._formats.unpacking import SPARE_BYTES
from ...module_utils._install.early import close_early, open_early
from ...module_utils._system.filesystems import bytes_under
from ...module_utils._system.staging import EARLY
from .._catalog.files import File
from .._store.background import in_background
from .._store.following import POLL_SECONDS, growing
from .._store.progress import watching
from .board import Board
from .fetching import Fetcher
from .files import unpacks_ahead


class Relay:
    def __init__(self, fetcher: Fetcher, fetching: Future[None], most_bytes: int) -> None:
        self._fetcher, self._fetching, self._most_bytes = fetcher, fetching, most_bytes
        self.sent = 0

    def _is_fetching(self) -> bool:
        return bool(wait([self._fetching], POLL_SECONDS).not_done)

    def _has_failed(self) -> bool:
        return self._fetching.done() and self._fetching.exception() is not None

    def _chunks_of(self, file: File) -> Iterator[bytes]:
        for chunk in growing(self._fetcher.store.part_of(file), self._is_fetching):
            self.sent += len(chunk)
            if self.sent > self._most_bytes or self._has_failed():
                return
            yield chunk

    def _is_arriving(self, file: File) -> bool:
        wanted = [each.file.origin for each in self._fetcher.planned.plan.pytorch.install.values()]
        return file.origin in wanted and self._fetcher.store.part_of(file).exists()

    def run(self, stream: Callable[[Iterable[bytes], str], None], inbox: str) -> None:
        done: list[File] = []
        while self._is_fetching():
            file = self._fetcher.under_way
            if file and file not in done and self._is_arriving(file):
                done.append(file)
                stream(self._chunks_of(file), posixpath.join(inbox, file.origin + EARLY))


@contextlib.contextmanager
def relaying(board: Board, fetcher: Fetcher, fetching: Future[None]) -> Iterator[None]:
    """Only in site.yml, whose last task takes the files back if they were not installed."""
    planning, plan = board.record.current, board.record.current.plan
    most_bytes = planning.knowledge.survey.room["staging"].free - SPARE_BYTES
    stream = board.streamer(plan.place.python.base_executable if unpacks_ahead(board, plan) else None)
    is_worth_it = plan.pytorch.install and most_bytes > 0 and not (plan.awaited_mount or board.record.flags)
    if stream and is_worth_it and board.is_whole_site:
        board.record.early = board.change(open_early, plan.place.staging, plan.login, plan.user)
    if not (stream and board.record.early):
        yield
        return
    relay = Relay(fetcher, fetching, most_bytes)
    with in_background(relay.run, stream, board.record.early.inbox) as running:
        yield
        wait([fetching])
        total = sum(file.get("bytes", 0) for file in fetcher.chosen.knowledge.files.values())
        with watching("Sending the wheels", lambda: relay.sent, total, board.say):
            wait([running])


def early_bytes(board: Board) -> int:
    """On the filesystem of the swap file, whose step would otherwise leave room for them a second time."""
    survey, early = board.record.current.knowledge.survey, board.record.early
    swap = survey.storage.swap
    if not (early and swap and swap.room.device == survey.room["staging"].device):
        return 0
    return max(board.look(bytes_under, early.staging) - survey.staged_bytes, 0)


def take_back_early_files(board: Board) -> None:
    if early := board.record.early:
        board.record.early = None
        board.change(close_early, early)

from contextlib import ExitStack

import pytest

from tests.boards.board import Board
from tests.boards.loops import DiskBoard


@pytest.fixture
def start():
    """Starts boards that are removed when the test ends."""
    with ExitStack() as boards:
        yield lambda *arguments, **options: boards.enter_context(Board()).start(*arguments, **options)


@pytest.fixture(scope="module")
def _disk_board():
    with DiskBoard() as board:
        yield board.start("nano")


@pytest.fixture
def nano(_disk_board):
    """A board with Python 3.6 that takes loop devices, as good as new."""
    yield _disk_board
    _disk_board.reset()

from contextlib import ExitStack

import pytest

from tests.boards.board import Board


@pytest.fixture
def start():
    """Starts boards that are removed when the test ends."""
    with ExitStack() as boards:
        yield lambda *arguments, **options: boards.enter_context(Board()).start(*arguments, **options)

import pytest

from simulator.loops import DiskBoard


@pytest.fixture
def machine():
    """Yet to be started."""
    with DiskBoard() as board:
        yield board

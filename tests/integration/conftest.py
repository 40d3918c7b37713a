from contextlib import ExitStack

import pytest

from simulator import plays
from simulator.board import Board
from simulator.loops import DiskBoard

WITH_DISKS = (
    "test_storage_advice",
    "test_storage_roles",
    "test_swap",
    "test_users_drive",
    "test_volume",
    "test_uninstall",
)
# An installed collection and AWX have no ansible.cfg of ours, so modules reach the board as files.
WITHOUT_PIPELINING = ("test_apt", "test_archive", "test_nano", "test_plan", "test_poor_link")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests share a worker. So do all that use disks, since every container sees all of the kernel's swap."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group("disks" if item.path.stem in WITH_DISKS else item.path.stem))


@pytest.fixture(scope="module", autouse=True)
def _pipelining(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plays, "PIPELINING", request.path.stem not in WITHOUT_PIPELINING)
        yield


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

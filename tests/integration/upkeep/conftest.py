from contextlib import ExitStack

import pytest

from simulator import BUILD
from simulator.loops import DiskBoard
from tests.support.installed import Owner


@pytest.fixture
def direct_owner(_saved_board, tmp_path):
    """Starts a copy of the board that site.yml has set up. Returns its owner, and the variables for a DirectBoard."""
    image, entries = _saved_board

    def start():
        owner = Owner(boards.enter_context(DiskBoard()).start("orin", saved_image=image), entries, tmp_path)
        return owner, owner.host(jetson_cache_dir=str(BUILD / "cache/edgeml-jetson"))

    with ExitStack() as boards:
        yield start

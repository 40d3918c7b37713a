import signal

import pytest

from simulator.origin import serve

# So that a run which is told to stop still removes its containers, loop devices and swap.
signal.signal(signal.SIGTERM, signal.default_int_handler)


@pytest.fixture
def origin(tmp_path):
    with serve(tmp_path) as server:
        yield server

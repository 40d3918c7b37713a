import pytest

from tests.origin import serve


@pytest.fixture
def origin(tmp_path):
    with serve(tmp_path) as server:
        yield server

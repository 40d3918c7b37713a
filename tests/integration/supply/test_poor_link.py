"""The board's own pip, in each version that is installed, behind a link that breaks."""

import pytest

from simulator.origin import serve
from simulator.plays import VENV, play, reach
from simulator.stand_ins.wheels import make_wheel, pair_entry

WHEEL = "extra-1-py3-none-any.whl"


@pytest.mark.slow
@pytest.mark.parametrize(("model", "python"), [("nano", "3.6"), ("xavier", "3.8"), ("orin", "3.10")])
def test_a_dependency_that_stalls_or_is_cut_is_fetched_again(start, tmp_path, model, python):
    board = start(model)
    make_wheel(tmp_path / "served", WHEEL)
    with serve(tmp_path / "served", board.gateway()) as server:
        variables = {
            "jetson_pytorch_wheels": [pair_entry(tmp_path, python, cuda=None)],
            "jetson_pytorch_packages": [f"extra @ {server.url}/{WHEEL}"],
            "jetson_cache_dir": str(tmp_path / "store"),
            "jetson_download_timeout": 8,
        }

        def run(retries, *faults):
            server.faults[:], server.requests[:] = faults, []
            hosts = {"board": reach(board, jetson_download_retries=retries, **variables)}
            return play("site.yml", hosts, core="core-2.16")

        assert "raise jetson_download_timeout or jetson_download_retries" in run(1, "cut", "cut").failures["board"]
        assert len(server.requests) == 2

        run(5, "stall", "cut").succeeded()
        assert len(server.requests) >= 3

    assert board.ssh(f"{VENV}/bin/python -c 'import extra; print(extra.__version__)'").stdout == "1\n"

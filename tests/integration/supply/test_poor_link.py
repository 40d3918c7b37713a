"""The board's own pip, in each version that is installed, behind a link that breaks."""

import hashlib
import random

import pytest

from simulator.origin import serve
from simulator.plays import VENV, play, reach
from simulator.stand_ins.wheels import make_wheel, pair_entry, sha256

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


@pytest.mark.parametrize(("model", "python"), [pytest.param("nano", "3.6", marks=pytest.mark.slow), ("orin", "3.10")])
def test_each_byte_of_a_dependency_is_fetched_once_through_a_break_and_a_longer_list(start, tmp_path, model, python):
    board, index, library = start(model), tmp_path / "index", random.Random(1).randbytes(3_000_000)
    large = make_wheel(index, "edgeml_large-1-py3-none-any.whl", {"edgeml_large/library.so": library})
    small = make_wheel(index, "edgeml_small-1-py3-none-any.whl", requires=["edgeml-large"])
    links = "".join(f'<a href="{wheel.name}#sha256={sha256(wheel)}">{wheel.name}</a>' for wheel in (large, small))
    (index / "index.html").write_text(links.replace(large.name, f"cut/{large.name}", 1))
    with serve(index, board.gateway()) as server:
        settings = f"[wheel]\nfind-links = {server.url}/index.html\ntrusted-host = {board.gateway()}\n"
        board.write({"/etc/xdg/pip/pip.conf": settings})
        variables = {"jetson_pytorch_wheels": [pair_entry(tmp_path, python, cuda=None)], "jetson_download_retries": 0}

        def run(*packages):
            wishes = {"jetson_cache_dir": str(tmp_path / "store"), "jetson_pytorch_packages": list(packages)}
            return play("site.yml", {"board": reach(board, **variables, **wishes)}, core="core-2.16")

        assert "A download stalled, was cut short" in run("edgeml-large").failures["board"]
        assert server.sent == large.stat().st_size // 2
        (index / "index.html").write_text(links)
        run("edgeml-large").succeeded()
        assert server.sent == large.stat().st_size
        run("edgeml-large", "edgeml-small").succeeded()
        assert server.sent == large.stat().st_size + small.stat().st_size

    board.ssh(f"{VENV}/bin/python -c 'import edgeml_small'")
    found = board.ssh(f"sha256sum {VENV}/lib/*/site-packages/edgeml_large/library.so").stdout
    assert found.split()[0] == hashlib.sha256(library).hexdigest()

"""What imports in the board's own Python still does in ours."""

import pytest

from simulator.plays import VENV, play, reach
from simulator.stand_ins.wheels import pair_entry

MODULES = "sys, numpy, pandas, scipy.stats, scipy.signal, matplotlib"
IMPORTS = f"python3 -c 'import {MODULES}; print(sys.prefix, numpy.__version__)'"


def hosts_for(board, tmp_path, python, cuda, **variables):
    entry = pair_entry(tmp_path, python, "2.4.0", cuda)
    return {"board": reach(board, jetson_pytorch_wheels=[entry], jetson_swap_size=0, **variables)}


@pytest.mark.parametrize(
    ("model", "python", "cuda", "numpy"),
    [
        ("nano", "3.6", "10.2", "1.19.4"),
        pytest.param("xavier", "3.8", "11.4", "1.23.5", marks=pytest.mark.slow),
        pytest.param("thor-x86", "3.12", None, "1.26.4", marks=pytest.mark.slow),
    ],
)
def test_pandas_scipy_and_matplotlib_still_import_at_login(start, tmp_path, model, python, cuda, numpy):
    board = start(model)
    board.root("dpkg --remove libnvinfer8")
    play("site.yml", hosts_for(board, tmp_path, python, cuda), core="core-2.16").succeeded()
    assert board.ssh(IMPORTS).stdout.split() == [VENV, numpy]


@pytest.mark.slow
def test_verify_sees_what_a_newer_numpy_broke_and_naming_numpy_brings_builds_that_fit(start, tmp_path):
    board = start("thor-x86")
    hosts = hosts_for(board, tmp_path, "3.12", None)
    play("site.yml", hosts).succeeded()
    board.ssh("PIP_CONSTRAINT=/dev/null pip install 'numpy>=2'")
    assert "pandas imports in the system's Python, and not in" in play("verify.yml", hosts).failures["board"]

    hosts["board"]["jetson_pytorch_packages"] = ["numpy>=2"]
    play("site.yml", hosts).succeeded()
    assert board.ssh(IMPORTS).stdout.startswith(f"{VENV} 2.")
    assert play("site.yml", hosts).succeeded().changes == []


@pytest.mark.slow
def test_a_numpy_that_breaks_jetpacks_cv2_is_undone_and_the_advice_works(start, tmp_path):
    board = start("orin")
    needs_numpy_1 = "import numpy; assert numpy.__version__ < '2', 'numpy.core.multiarray failed to import'"
    board.root(f'echo "{needs_numpy_1}" >> /opt/python/lib/python3.10/site-packages/cv2/native/cv2.py')
    hosts = hosts_for(board, tmp_path, "3.10", "12.6")
    play("site.yml", hosts).succeeded()

    hosts["board"]["jetson_pytorch_packages"] = ["numpy>=2"]
    failure = play("site.yml", hosts).failures["board"]
    assert "cv2 no longer imports" in failure
    assert "list opencv-python-headless" in failure
    board.ssh("python3 -c 'import cv2'")

    hosts["board"]["jetson_pytorch_packages"].append("opencv-python-headless")
    play("site.yml", hosts).succeeded()
    assert board.ssh("python3 -c 'import cv2, numpy; print(numpy.__version__)'").stdout.startswith("2.")

"""Debian's patched Python, as on a real board: dist-packages, no pip, and a cv2 built against the system's numpy."""

from simulator.board import Board
from simulator.plays import VENV, play, reach
from simulator.stand_ins.wheels import pair_entry

SHOW = "python -c 'import cv2, numpy, torch; print(cv2.__file__, numpy.__file__, numpy.__version__)'"
# Ubuntu has packages whose versions a current pip calls invalid.
ODD_VERSION = {
    "/usr/lib/python3/dist-packages/python_debian-0.1.43ubuntu1.egg-info/PKG-INFO": (
        "Metadata-Version: 2.1\nName: python-debian\nVersion: 0.1.43ubuntu1\n"
    )
}


def test_a_real_cv2_survives_the_install_and_a_later_opencv_wheel(tmp_path):
    with Board() as board:
        board.start("orin").root(
            "dpkg --purge libopencv-python python3 && rm -r /opt/python && apt-get update"
            " && apt-get install -y --no-install-recommends "
            "python3/bookworm python3-opencv python3-packaging zsh"
        )
        board.write(ODD_VERSION)
        entry = pair_entry(tmp_path, "3.11")
        hosts = {"board": reach(board, jetson_pytorch_wheels=[entry], jetson_pytorch_packages=["imutils"])}

        assert "numpy ok, imutils ok" in play("site.yml", hosts).succeeded().text
        assert play("site.yml", hosts).succeeded().changes == []
        assert '"python-debian"' in board.ssh("pip list --format=json").stdout
        assert board.ssh("python -c 'import packaging; print(packaging.__file__)'").stdout.startswith(VENV)
        board.ssh("pip install 'opencv-python-headless>=4.9'")

        board.root("chsh --shell /bin/zsh jetson")
        assert board.ssh("echo $ZSH_NAME $CUDA_HOME").stdout == "zsh /usr/local/cuda-12.6\n"
        cv2, numpy, version = board.ssh(SHOW).stdout.split()
        assert cv2.startswith("/usr/lib/python3/dist-packages/cv2")
        assert numpy.startswith(VENV)
        assert version.startswith("1.")

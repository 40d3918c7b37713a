"""The shipped map, unchanged, on an emulated arm64 board."""

from simulator.board import Board
from simulator.demo import SHOW
from simulator.emulation import arm64
from simulator.plays import play, reach
from tests.support.audio import TRANSDUCER_LOSS


def test_thor_gets_the_real_cuda_wheels_and_computes_on_the_cpu():
    with arm64(), Board() as board:
        application = {"jetson_pytorch_packages": ["torchaudio"], "jetson_verify_command": TRANSDUCER_LOSS}
        hosts = {"thor": reach(board.start("thor"), jetson_verify_checks=["nms", "training"], **application)}
        first = play("site.yml", hosts).succeeded()

        assert "thor Jetson AGX Thor T5000 7.0 2.11.0+cu130 0.26.0+cu130 skipped ok" in first.text
        imports = first.result_of("Import the packages and use the GPU")["ansible_facts"]["jetson_imports"]
        assert "sm_110" in imports["torch"]["gpu_archs"]
        assert (imports["torchaudio"]["version"], imports["torchaudio"]["gpu_verdict"]) == ("2.11.0+cu130", "exact")
        assert board.ssh("uname -m").stdout == "aarch64\n"
        assert "NMS keeps [0, 2] and the gradient of 3 squared is 6.0" in board.ssh(SHOW).stdout
        assert play("site.yml", hosts, "--skip-tags=verify").succeeded().changes == []

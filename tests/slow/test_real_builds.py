"""The real torchvision, torchaudio and a CUDAExtension, compiled against a real torch through site.yml."""

import json

from simulator import BUILD, write_tree
from simulator.board import Board
from simulator.builders import MOUNT, NVCC, gpu_code, start_builder
from simulator.downloads.conda import installed
from simulator.downloads.debian_sources import source_archive
from simulator.plays import VENV, play, reach
from simulator.stand_ins.wheels import shipped_entry
from tests.support.audio import TRANSDUCER_LOSS

LIBRARIES = ["cuda-cudart-dev", "libcublas-dev", "libcusparse-dev", "libcusolver-dev"]
EXTENSION = {
    "setup.py": """\
from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension
module = CUDAExtension("doubler", ["binding.cpp", "twice.cu"])
setup(name="doubler", version="1.0", ext_modules=[module], cmdclass={"build_ext": BuildExtension})
""",
    "binding.cpp": """\
#include <torch/extension.h>
void launch(float *values, int count);
torch::Tensor twice(torch::Tensor values) {
  if (!values.is_cuda()) return values * 2;
  auto result = values.clone();
  launch(result.data_ptr<float>(), result.numel());
  return result;
}
PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) { module.def("twice", &twice); }
""",
    "twice.cu": """\
__global__ void twice(float *values) { values[blockIdx.x] *= 2; }
void launch(float *values, int count) { twice<<<count, 1>>>(values); }
""",
}
USE = """
import torch, torchvision, doubler
from torchvision import io
image = torch.full((3, 8, 8), 200, dtype=torch.uint8)
decoded = [io.decode_image(encode(image)).float().mean().round().item() for encode in (io.encode_png, io.encode_jpeg)]
print(torchvision.__version__, decoded, doubler.twice(torch.tensor([1., 2.])).tolist())
"""


def whole_toolkit():
    return installed("cuda/full-12.6", ["cuda-nvcc 12.6.*", "cuda-version 12.6.*", *LIBRARIES])


def store_without_builds():
    """It keeps the downloads, and no result of an earlier run."""
    store = BUILD / "cache/real-builds"
    for record in store.glob("v1/builds/*"):
        record.unlink()
    return store


def passed_checks(report):
    (checked,) = json.loads((report / "report.json").read_text())["boards"]
    return {check["name"] for check in checked["checks"] if check["status"] == "passed"}


def test_torchvision_and_an_extension_are_compiled_and_pass_verify(tmp_path):
    torch = {"filename": "torch-2.6.0-cp310-cp310-manylinux1_x86_64.whl", "index": True}
    source = {"name": "torchvision", "version": "0.21.0", "path": str(source_archive("pytorch-vision", "trixie"))}
    variables = {
        "jetson_cache_dir": str(store_without_builds()),
        "jetson_report_dir": str(tmp_path / "report"),
        "jetson_pytorch_wheels": [{"torch": torch, "torchvision": {"tag": "v0.21.0"}}],
        "jetson_build_sources": [source],
        "jetson_pytorch_extensions": [str(write_tree(tmp_path / "doubler", EXTENSION))],
        "jetson_verify_checks": [],
    }
    with Board() as board:
        start_builder(board, "orin", cuda=whole_toolkit())
        board.root(f"ln -sfn {MOUNT}/targets/x86_64-linux/lib /usr/local/cuda-12.6/lib64")
        outcome = play("site.yml", {"orin": reach(board, **variables)}).succeeded()

        assert "torchvision ok, doubler ok" in outcome.text
        assert {"matmul_cpu", "nms_cpu", "mobilenet_cpu"} <= passed_checks(tmp_path / "report")
        assert board.ssh(f"{VENV}/bin/python -c '{USE}'").stdout == "0.21.0 [200.0, 200.0] [2.0, 4.0]\n"
        extension = "doubler.cpython-310-x86_64-linux-gnu.so"
        assert gpu_code(board, "torchvision", extension) == {"torchvision": ["sm_87"], extension: ["sm_87"]}


def test_jetpack_5_0_2_compiles_its_default_torchvision_from_the_source_with_the_shipped_hash(tmp_path):
    """Only torch is swapped, for the index's x86-64 build. Debian's archive is served under upstream's name."""
    entry = shipped_entry("1.13.0a0+d0d6b1f2")
    entry["torch"] = {"filename": "torch-1.13.0-cp38-cp38-manylinux1_x86_64.whl", "index": True}
    entry["cuda"] = "bundled"  # Unlike NVIDIA's, this torch gets its CUDA libraries from the index.
    mirror = write_tree(
        tmp_path / "mirror", {"torchvision-0.14.1.tar.gz": source_archive("pytorch-vision", "bookworm")}
    )
    variables = {
        "jetson_cache_dir": str(store_without_builds()),
        "jetson_report_dir": str(tmp_path / "report"),
        "jetson_mirror": str(mirror),
        "jetson_cuda_version": "11.4",  # The shipped entry's. The board's other toolkit has a stand-in for libcudart.
        "jetson_pytorch_wheels": [entry],
        "jetson_verify_checks": [],
    }
    with Board() as board:
        start_builder(board, "xavier", cuda=whole_toolkit())
        board.root(
            "sed -i 's/REVISION: 4.1/REVISION: 1.0/' /etc/nv_tegra_release;"
            "sed -i 's/^Version: 35.4.1-/Version: 35.1.0-/' /var/lib/dpkg/status;"
            f"ln -sf {MOUNT}/targets/x86_64-linux/lib/libcudart.so* /usr/local/cuda-11.4/lib64/"
        )
        # JetPack 5 has gcc 9, and torch refuses Debian's 12 beside CUDA 11.4.
        board.root(
            "apt-get update && apt-get install --yes --no-install-recommends g++-11 &&"
            "for name in gcc g++; do ln -sf /usr/bin/$name-11 /usr/bin/$name;"
            "ln -sf /usr/bin/$name-11 /usr/bin/x86_64-linux-gnu-$name; done"
        )
        # torch refuses an nvcc of another major release, and conda-forge has none before 12.
        as_11_4 = """[ "$1" != --version ] || exec echo 'Cuda compilation tools, release 11.4'\n"""
        board.write({"/usr/local/cuda-11.4/bin/nvcc": NVCC.replace("\n", f"\n{as_11_4}", 1)})
        # torchvision refuses to load unless its cuda.h had the release of torch's.
        board.root(
            f"cd /usr/local/cuda-11.4 && rm include && cp -rs {MOUNT}/targets/x86_64-linux/include . &&"
            "sed -i 's/^#define CUDA_VERSION .*/#define CUDA_VERSION 11070/' include/cuda.h"
        )
        hosts = {"xavier": reach(board, **variables)}
        outcome = play("site.yml", hosts).succeeded()

        assert "5.0.2 1.13.0" in outcome.text
        assert "Compiling torchvision v0.14.1" in outcome.text
        assert {"nms_cpu", "mobilenet_cpu", "image_decoding"} <= passed_checks(tmp_path / "report")
        assert gpu_code(board, "torchvision") == {"torchvision": ["sm_72"]}
        assert play("site.yml", hosts).succeeded().changes == []


def test_torchaudio_is_compiled_for_the_boards_torch(tmp_path):
    """It loads only beside a torch of its own CUDA release, so the toolkit is that of this torch."""
    parts = [*LIBRARIES, "cuda-nvrtc-dev", "cuda-nvtx-dev", "libcurand-dev", "libcufft-dev"]
    cuda = installed("cuda/full-12.4", ["cuda-nvcc 12.4.*", "cuda-version 12.4.*", *parts])
    entry = {
        "torch": {"filename": "torch-2.6.0-cp310-cp310-manylinux1_x86_64.whl", "index": True},
        "torchvision": {"filename": "torchvision-0.21.0-cp310-cp310-manylinux1_x86_64.whl", "index": True},
        "torchaudio": {"version": "2.6.0", "path": str(source_archive("pytorch-audio", "trixie"))},
    }
    variables = {
        "jetson_cache_dir": str(store_without_builds()),
        "jetson_report_dir": str(tmp_path / "report"),
        "jetson_pytorch_wheels": [entry],
        "jetson_pytorch_packages": ["torchaudio"],
        "jetson_verify_command": TRANSDUCER_LOSS,
    }
    with Board() as board:
        start_builder(board, "orin", cuda=cuda)
        board.root(f"ln -sfn {MOUNT}/targets/x86_64-linux/lib /usr/local/cuda-12.6/lib64")
        hosts = {"orin": reach(board, **variables)}
        play("site.yml", hosts).succeeded()

        assert {"cuda_build_torchaudio", "command"} <= passed_checks(tmp_path / "report")
        assert gpu_code(board, "torchaudio") == {"torchaudio": ["sm_87"]}
        assert play("site.yml", hosts).succeeded().changes == []

"""The real torchvision source and a real CUDAExtension, compiled against a real torch through site.yml."""

import json

from tests.boards import BUILD, write_tree
from tests.boards.board import Board
from tests.boards.builders import MOUNT, gpu_code, start_builder
from tests.conda import installed
from tests.debian_sources import source_archive
from tests.plays import VENV, play, reach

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


def test_torchvision_and_an_extension_are_compiled_and_pass_verify(tmp_path):
    cuda = installed("cuda/full-12.6", ["cuda-nvcc 12.6.*", "cuda-version 12.6.*", *LIBRARIES])
    torch = {"filename": "torch-2.6.0-cp310-cp310-manylinux1_x86_64.whl", "index": True}
    source = {"name": "torchvision", "version": "0.21.0", "path": str(source_archive("pytorch-vision", "trixie"))}
    store = BUILD / "cache/real-builds"  # It keeps the downloads, and no result of an earlier run.
    for record in store.glob("v1/builds/*"):
        record.unlink()
    variables = {
        "jetson_cache_dir": str(store),
        "jetson_report_dir": str(tmp_path / "report"),
        "jetson_pytorch_wheels": [{"torch": torch, "torchvision": {"tag": "v0.21.0"}}],
        "jetson_build_sources": [source],
        "jetson_pytorch_extensions": [str(write_tree(tmp_path / "doubler", EXTENSION))],
        "jetson_verify_checks": [],
    }
    with Board() as board:
        start_builder(board, "orin", cuda=cuda)
        board.root(f"ln -sfn {MOUNT}/targets/x86_64-linux/lib /usr/local/cuda-12.6/lib64")
        outcome = play("site.yml", {"orin": reach(board, **variables)}).succeeded()

        assert "torchvision ok, doubler ok" in outcome.text
        (checked,) = json.loads((tmp_path / "report/report.json").read_text())["boards"]
        passed = {check["name"] for check in checked["checks"] if check["status"] == "passed"}
        assert {"matmul_cpu", "nms_cpu", "mobilenet_cpu"} <= passed
        assert board.ssh(f"{VENV}/bin/python -c '{USE}'").stdout == "0.21.0 [200.0, 200.0] [2.0, 4.0]\n"
        extension = "doubler.cpython-310-x86_64-linux-gnu.so"
        assert gpu_code(board, "torchvision", extension) == {"torchvision": ["sm_87"], extension: ["sm_87"]}

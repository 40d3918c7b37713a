"""The proofs of the GPU packages. None of the real packages runs without a GPU."""

import json
import os

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._model.gpu_packages import GPU_PACKAGES

from simulator import PROJECT, run, write_tree
from simulator.downloads.real_torch import torch_python
from tests.support.doctor import doctor
from tests.support.torch_suite import at_start

FAULTS = {
    "torchaudio": "a transducer's loss is 2.86",
    "onnxruntime": "fell back to the CPU",
    "tensorrt": "built no engine",
    "cupy": "the sum of a product is 9.6",
    "pycuda": "the sum of a doubled array is 8.8",
    "torch2trt": "a converted convolution is wrong",
    "triton": "a compiled function is wrong",
}


@pytest.fixture(scope="module")
def results():
    program, variables = PROJECT / "tests/support/package_faults.py", {"PYTHONPATH": str(PROJECT / "collections")}
    return json.loads(run(torch_python(), "-B", program, *FAULTS, env={**os.environ, **variables}).stdout)


@pytest.mark.parametrize("module", [package.module for package in GPU_PACKAGES.values()])
def test_each_passes_with_a_sound_package_and_fails_with_a_faulty_one(results, module):
    sound, faulty = results["sound"][module], results["faulty"][module]
    assert (sound["status"], faulty["status"]) == ("passed", "failed"), sound
    assert FAULTS[module] in faulty["reason"]


@pytest.mark.parametrize(
    ("asked", "status", "gpu"), [(["--packages=cupy"], "failed", "failed"), ([], "warning", "passed")]
)
def test_a_faulty_package_fails_the_gpu_only_if_it_is_asked_for(tmp_path, monkeypatch, asked, status, gpu):
    at_start(tmp_path, monkeypatch, "gpu = pretend_gpu()")
    cupy = {"cupy/__init__.py": "from numpy import arange, zeros as ones"}
    write_tree(tmp_path, {**cupy, "cupy_cuda12x-1.dist-info/METADATA": "Name: cupy-cuda12x\nVersion: 1\n"})
    report = json.loads(doctor("--python", torch_python(), "--checks=matmul_gpu", "--json", *asked).stdout)
    (check,) = (each for each in report["checks"] if each["name"] == "cupy_gpu")
    assert (check["status"], report["gpu"]) == (status, gpu)

"""The GPU packages, as the index publishes them."""

import json
import os
from pathlib import Path

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.plugin_utils._catalog.rows import shipped_rows
from ansible_collections.edgeml.jetson.plugins.plugin_utils._store.gpu_parts import Gpu, check_gpu_part
from ansible_collections.edgeml.jetson.plugins.plugin_utils._store.store import Store

from simulator import BUILD, PROJECT, podman, run
from simulator.board import Board
from simulator.builders import MOUNT, start_builder
from simulator.downloads.conda import installed
from simulator.downloads.cuda_tools import real_wheel
from simulator.downloads.real_torch import torch_python
from simulator.plays import VENV, play, reach
from simulator.stand_ins.wheels import pair_entry, sha256
from tests.support.doctor import doctor

GPUS = {
    "nano": Gpu("5.3", "32.7.6", {"10"}, {"8"}, False),
    "xavier": Gpu("7.2", "35.4.1", {"11"}, {"8"}, False),
    "orin": Gpu("8.7", "36.4.3", {"12"}, {"9"}, False),
    "orin on 7": Gpu("8.7", "39.2.0", {"13"}, {"9"}, True),
    "thor": Gpu("11.0", "38.2.1", {"13"}, {"9"}, True),
}
FOR_A_PC = "{}-1.16.3-cp38-cp38-manylinux_2_17_x86_64.manylinux2014_x86_64.whl"
TO_ONNX = """
import io, onnxruntime, torch, torchvision
torch.manual_seed(0)
model, image, saved = torchvision.models.resnet18().eval(), torch.rand(1, 3, 64, 64), io.BytesIO()
torch.onnx.export(model, image, saved, input_names=["image"])
session = onnxruntime.InferenceSession(saved.getvalue(), providers=["CPUExecutionProvider"])
(answer,) = session.run(None, {"image": image.numpy()})
torch.testing.assert_close(torch.from_numpy(answer), model(image), rtol=1e-4, atol=1e-4)
"""


@pytest.mark.parametrize(
    ("filename", "fits", "why_not"),
    [
        ("onnxruntime_gpu-1.29.0-cp312-cp312-manylinux_2_34_aarch64.whl", [], "no code for this GPU"),
        ("torchaudio-2.5.0-1-cp310-cp310-manylinux2014_aarch64.whl", [], "a CPU-only build"),
        ("torchaudio-2.11.0-cp312-cp312-manylinux_2_28_aarch64.whl", ["orin on 7", "thor"], "needs CUDA 13"),
        ("torchaudio-2.11.1-py3-none-manylinux_2_28_aarch64.whl", ["orin on 7", "thor"], "needs CUDA 13"),
        ("cupy_cuda102-12.3.0-cp38-cp38-manylinux2014_aarch64.whl", ["nano"], "needs CUDA 10"),
        ("cupy_cuda11x-12.3.0-cp38-cp38-manylinux2014_aarch64.whl", ["xavier"], "needs CUDA 11"),
        ("cupy_cuda12x-13.6.0-cp310-cp310-manylinux2014_aarch64.whl", ["orin"], "needs CUDA 12"),
        ("cupy_cuda13x-13.6.0-cp312-cp312-manylinux2014_aarch64.whl", ["orin on 7", "thor"], "needs CUDA 13"),
    ],
)
def test_an_aarch64_wheel_is_taken_by_the_boards_that_can_run_it(tmp_path, filename, fits, why_not):
    store, digest = Store(tmp_path), sha256(real_wheel(filename))
    store.add(real_wheel(filename), digest)
    for name, gpu in GPUS.items():
        if name in fits:
            assert check_gpu_part(filename, digest, gpu, store) is None
        else:
            with pytest.raises(Refusal, match=why_not):
                check_gpu_part(filename, digest, gpu, store)
    assert [row.wheel.file.sha256 for row in shipped_rows() if row.wheel and row.wheel.file.filename == filename] == (
        [digest] if fits else []
    )


@pytest.fixture
def with_onnxruntime(tmp_path):
    """A real torch and the real GPU build, on a machine where that cannot load CUDA."""
    wheel = real_wheel(FOR_A_PC.format("onnxruntime_gpu"))
    install = [BUILD / "venv/tools/bin/uv", "pip", "install", "--python", torch_python(), "--target", tmp_path]
    run(*install, "--no-deps", wheel)
    return {"PYTHONPATH": str(tmp_path), "CUDA_VISIBLE_DEVICES": ""}


def test_the_silent_fall_back_to_the_cpu_fails_though_the_numbers_are_right(with_onnxruntime):
    program = "from _checks.proofs import run_proof; import json; print(json.dumps(run_proof('onnxruntime')))"
    with_onnxruntime["PYTHONPATH"] += f":{PROJECT}/plugins/module_utils"
    said = run(torch_python(), "-B", "-c", program, env={**os.environ, **with_onnxruntime}).stdout
    result = json.loads(said.splitlines()[-1])
    assert (result["status"], result["reason"]) == ("failed", "onnxruntime fell back to the CPU, without an error")


@pytest.mark.parametrize(("change", "status"), [("model(image)", "passed"), ("model(image + 0.01)", "failed")])
def test_a_model_goes_from_torch_to_onnx_in_the_owners_command(with_onnxruntime, tmp_path, change, status):
    (tmp_path / "export.py").write_text(TO_ONNX.replace("model(image)", change))
    options = ("--python", torch_python(), "--command", f"python {tmp_path}/export.py", "--json")
    checks = {each["name"]: each for each in json.loads(doctor(*options, variables=with_onnxruntime).stdout)["checks"]}
    assert checks["command"]["status"] == status, checks["command"]
    assert checks["cuda_build_onnxruntime"]["status"] == "passed"


def failed_checks(report):
    (checked,) = json.loads(Path(report, "report.json").read_text())["boards"]
    return {check["name"] for check in checked["checks"] if check["status"] == "failed"}


def test_the_cpus_onnxruntime_over_the_gpus_fails_verify_and_is_repaired(tmp_path):
    cpu, gpu = (real_wheel(FOR_A_PC.format(name)) for name in ("onnxruntime", "onnxruntime_gpu"))
    variables = {
        "jetson_pytorch_wheels": [{**pair_entry(tmp_path, "3.8", cuda="11.4"), "onnxruntime-gpu": {"path": str(gpu)}}],
        "jetson_pytorch_packages": ["onnxruntime-gpu", "onnxruntime"],
        "jetson_report_dir": str(tmp_path / "report"),
    }
    providers = f"{VENV}/bin/python -c 'import onnxruntime; print(onnxruntime.get_available_providers())'"
    with Board() as board:
        hosts = {"xavier": reach(board.start("xavier"), **variables)}
        play("site.yml", hosts).succeeded()
        board.ssh(f"{VENV}/bin/pip install --upgrade onnxruntime")
        assert "CUDAExecutionProvider" in board.ssh(providers).stdout

        podman("cp", cpu, f"{board.container}:/tmp/")
        board.ssh(f"PIP_CONFIG_FILE=/dev/null {VENV}/bin/pip install --force-reinstall --no-deps /tmp/{cpu.name}")
        assert play("verify.yml", hosts).status != 0
        assert {"one_owner_onnxruntime", "cuda_build_onnxruntime"} <= failed_checks(tmp_path / "report")

        # The usual advice, which leaves an empty package.
        board.ssh(f"{VENV}/bin/pip uninstall --yes onnxruntime")
        assert play("verify.yml", hosts).status != 0
        play("site.yml", hosts).succeeded()
        assert "CUDAExecutionProvider" in board.ssh(providers).stdout


def test_pycuda_is_compiled_once_from_the_maps_source(tmp_path):
    parts = ["cuda-nvcc 12.6.*", "cuda-version 12.6.*", "cuda-driver-dev", "cuda-profiler-api", "libcurand-dev"]
    variables = {
        "jetson_pytorch_wheels": [pair_entry(tmp_path, "3.10")],
        "jetson_pytorch_packages": ["pycuda"],
        "jetson_cache_dir": str(tmp_path / "store"),
    }
    with Board() as board:
        start_builder(board, "orin", cuda=installed("cuda/driver-12.6", parts))
        # The toolkit's stub stands in for the board's driver.
        board.root(
            f"ln -sfn {MOUNT}/targets/x86_64-linux/lib /usr/local/cuda-12.6/lib64;"
            f"ln -s {MOUNT}/targets/x86_64-linux/lib/stubs/libcuda.so /usr/lib/libcuda.so.1"
        )
        hosts = {"orin": reach(board, **variables)}
        first = play("site.yml", hosts).succeeded()
        assert ("Compiling pycuda 2026.1" in first.text, "pycuda ok" in first.text) == (True, True)
        program = "import pycuda.driver; print(pycuda.driver.get_version())"
        assert board.ssh(f"{VENV}/bin/python -c '{program}'").stdout == "(12, 6, 0)\n"
        assert play("site.yml", hosts).succeeded().changes == []

import json
import os
import pwd
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.module_utils._checks.session import select
from ansible_collections.edgeml.jetson.plugins.module_utils._checks.table import CHECKS
from ansible_collections.edgeml.jetson.plugins.module_utils._process.account import Account

from simulator import BUILD, PROJECT, run, write_tree
from simulator.downloads.real_torch import torch_python
from tests.support.torch_faults import WRONG_NUMBERS
from tests.support.torch_suite import GPU_CHECKS, TorchSuite, at_start, check, having

OLD_PYTHON = str(BUILD / "python/3.6/bin/python")
# For what needs no arithmetic: a torch that imports at once.
HOLLOW_TORCH = """
import os, time, types, _ctypes as _C
__version__, version = "2.0", types.SimpleNamespace(cuda=None)
cuda = types.SimpleNamespace(is_available=lambda: False, init=lambda: None)
"""
OPENBLAS = 'char *openblas_get_config() { return "OpenBLAS %s"; } char *openblas_get_corename() { return "%s"; }'
# As with a real CUDA error, everything after it in the same process fails too.
ACCIDENTS = """
gpu = pretend_gpu()
def fail_for_good(*_, **__):
    error = RuntimeError("CUDA error: too many resources requested for launch")
    raising("torch.as_tensor", error).start()
    raise error
wrap("torch.exp", lambda *_: os.kill(os.getpid(), 4)).start()
wrap("torch.nn.functional.interpolate", fail_for_good).start()
with open(os.path.dirname(__file__) + "/starts", "a") as starts:
    starts.write("x")
"""


@pytest.fixture(scope="module")
def python():
    return torch_python()


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    return lambda **sources: write_tree(tmp_path, {f"{name}.py": source for name, source in sources.items()})


class TestRealTorch(TorchSuite):
    pass


def test_every_numeric_check_is_shown_to_fail():
    numeric = {each.function for name, each in CHECKS.items() if name.endswith("_cpu") or name == "image_decoding"}
    assert {CHECKS[name].function for name, _, _ in WRONG_NUMBERS} == numeric


def test_twins_are_the_same_code():
    for name in set(GPU_CHECKS) - {"start_gpu"}:
        cpu, gpu = CHECKS[name.replace("_gpu", "_cpu")], CHECKS[name]
        assert (cpu.function, cpu.device, gpu.device) == (gpu.function, "cpu", "cuda")


def test_a_new_process_follows_a_crash_or_a_cuda_error_and_nothing_else(python, tmp_path, monkeypatch):
    at_start(tmp_path, monkeypatch, ACCIDENTS)
    checks, _ = check(python, "matmul_cpu", "functions_cpu", "linalg", "upsampling_gpu", "numpy_gpu")
    assert having("passed", checks) == set(checks) - {"functions_cpu", "upsampling_gpu"}
    assert checks["functions_cpu"]["reason"].startswith("it was killed by SIGILL")
    assert checks["upsampling_gpu"]["reason"] == "RuntimeError: CUDA error: too many resources requested for launch"
    assert (tmp_path / "starts").read_text() == "xxx"


def test_a_gpu_that_runs_no_kernel_fails_once(python, tmp_path, monkeypatch):
    at_start(tmp_path, monkeypatch, "gpu = pretend_gpu(on_copy=lambda tensor: tensor * 0)")
    checks, _ = check(python, "matmul_gpu", "linalg_gpu")
    assert having("failed", checks) == {"start_gpu"}
    assert [checks[name]["reason"] for name in having("skipped", checks)] == ["start_gpu failed"] * 2


def test_a_hang_ends_one_check(install):
    folder = install(torch=HOLLOW_TORCH + "def tensor(_): os.mkdir(f'{__file__}.{os.getpid()}'); time.sleep(999)")
    checks, _ = check(OLD_PYTHON, "matmul_cpu", "magma", timeout=2)
    assert checks["matmul_cpu"]["reason"] == "it did not finish in 2 seconds"
    assert "built without MAGMA" in checks["magma"]["reason"]
    (marker,) = folder.glob("torch.py.*")
    assert not Path("/proc", marker.suffix[1:]).exists()


@pytest.mark.parametrize(
    ("source", "reason", "cause"),
    [
        (None, "ModuleNotFoundError: No module named 'torch'", None),
        ("import ctypes; ctypes.CDLL('libcudnn.so.0')", "OSError: libcudnn.so.0: cannot open shared object", None),
        ("try: import absent\nexcept ImportError: raise ValueError('vague')", "'absent'\nValueError: vague", None),
        ("import warnings; warnings.warn('the cause'); 1 / 0", "by zero\nUserWarning: the cause", None),
        ("input()", "EOFError", None),
        ("raise SystemExit(0)", "SystemExit", None),
        ("import os; os.write(2, b'\\xff' * 2000000 + b'\\nlast words'); os._exit(3)", "last words", None),
        ("import os; os.kill(os.getpid(), 9)", "killed by SIGKILL", "process-killed-out-of-memory"),
    ],
)
def test_a_torch_that_does_not_import_fails_once(install, source, reason, cause):
    folder = install(**{"torch": source} if source else {})
    checks, facts = check(OLD_PYTHON, import_first=["json"])
    first = checks.pop("import_torch")
    assert (first["status"], first["known_failure"]) == ("failed", cause)
    assert reason in first["reason"]
    assert {(each["status"], each["reason"]) for each in checks.values()} == {("skipped", "import_torch failed")}
    assert set(facts.values()) == {None}
    assert not (folder / "__pycache__").exists()


def test_a_torch_that_imports_only_once_is_blamed_once(install, tmp_path):
    install(torch=f"{HOLLOW_TORCH}\nos.mkdir({str(tmp_path / 'once')!r})\ndef tensor(_): os._exit(1)")
    checks, _ = check(OLD_PYTHON, "matmul_cpu", "linalg_cpu", "numpy_cpu")
    assert having("failed", checks) == {"import_torch", "matmul_cpu"}
    assert checks["import_torch"]["reason"].startswith("In a new process: FileExistsError")


def test_missing_packages_skip_their_checks(install):
    install(torch=HOLLOW_TORCH)
    checks, _ = check(OLD_PYTHON, "nms_cpu", "mobilenet_cpu", "image_decoding", "numpy_cpu")
    assert having("skipped", checks) == set(checks) - {"import_torch"}
    assert checks["nms_cpu"]["reason"] == "torchvision is not installed"
    assert checks["numpy_cpu"]["reason"] == "numpy is not installed"


def test_a_torchvision_whose_libraries_do_not_load_gives_the_loaders_words(python, tmp_path, monkeypatch):
    shutil.copytree(Path(python).parents[1] / "lib/python3.8/site-packages/torchvision", tmp_path / "torchvision")
    write_tree(tmp_path, {"torchvision/_C.so": "cut", "torchvision/image.so": "cut"})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    checks, _ = check(python, "nms_cpu", "image_decoding")
    nms, decoding = checks["nms_cpu"], checks["image_decoding"]
    assert (nms["status"], nms["known_failure"]) == ("failed", "torchvision-ops-not-loaded")
    assert "Couldn't load custom C++ ops" in nms["reason"]
    assert "_C.so: file too short" in nms["reason"]
    assert (decoding["status"], decoding["known_failure"]) == ("warning", "torchvision-image-extension")
    assert "image.so: file too short" in decoding["reason"]


def test_modules_imported_first_affect_only_the_repeated_training(python, install):
    error = "Event device type CUDA does not match blocking stream's device type CPU."
    install(
        harmless="import sys; assert 'torch' not in sys.modules",
        meddler=f"import torch\ndef fail(_): raise RuntimeError({error!r})\ntorch.Tensor.backward = fail",
    )
    checks, _ = check(python, "training", "convolution_cpu", import_first=["harmless", "meddler"])
    assert having("failed", checks) == {"training_after_imports_cpu"}
    assert checks["training_after_imports_cpu"]["reason"] == f"RuntimeError: {error}"
    assert having("skipped", checks) == {"start_gpu", "training_gpu", "training_after_imports_gpu"}


def test_training_after_harmless_imports_passes_on_both_devices(python, tmp_path, monkeypatch):
    at_start(tmp_path, monkeypatch, "gpu = pretend_gpu()")
    checks, _ = check(python, "training_after_imports", import_first=["xml.dom"])
    assert having("passed", checks) == {"import_torch", "start_gpu", *(f"training_after_imports_{x}pu" for x in "cg")}


def test_a_module_that_cannot_be_imported_first_is_named(install):
    install(torch=HOLLOW_TORCH)
    checks, _ = check(OLD_PYTHON, "training_after_imports_cpu", import_first=["absent"])
    assert having("failed", checks) == {"training_after_imports_cpu"}
    assert "No module named 'absent'" in checks["training_after_imports_cpu"]["reason"]


@pytest.mark.parametrize(
    ("version", "core", "status"),
    [
        ("0.3.8", "ARMV8", "warning"),
        ("0.3.9", "cortexa53", "warning"),
        ("0.3.8", "cortexa57", "passed"),
        ("0.3.10", "armv8", "passed"),
    ],
)
def test_only_the_faulty_openblas_kernels_are_flagged(install, tmp_path, version, core, status):
    library = tmp_path / "blas.so"
    run("gcc", "-shared", "-fPIC", "-xc", "-", "-o", library, input=OPENBLAS % (f"{version} DYNAMIC_ARCH", core))
    install(torch=f"{HOLLOW_TORCH}\n_C.__file__ = {str(library)!r}")
    checks, facts = check(OLD_PYTHON, "openblas")
    assert (checks["openblas"]["status"], facts["openblas"], facts["openblas_core"]) == (status, version, core.lower())


def test_a_real_openblas_is_found_through_a_library_that_links_it(python, install):
    install(torch=f"{HOLLOW_TORCH}\nimport numpy.core._multiarray_umath as _C")
    (record,) = Path(python).parents[1].glob("conda-meta/libopenblas-*.json")
    assert check(python, "openblas")[1]["openblas"] == json.loads(record.read_text())["version"]


def test_magma_on_disk_but_not_in_torch(install, tmp_path, monkeypatch):
    write_tree(install(torch=HOLLOW_TORCH), {"lib/libmagma.so": ""})
    monkeypatch.setenv("MAGMA_HOME", str(tmp_path))
    checks, facts = check(OLD_PYTHON, "magma")
    assert having("warning", checks) == {"magma"}
    assert checks["magma"]["known_failure"] == "magma-installed-torch-not-rebuilt"
    assert (facts["magma"], facts["magma_library"]) == ("unused", f"{tmp_path}/lib/libmagma.so")


def test_checks_run_as_the_user_with_a_cache_that_goes_away(monkeypatch):
    source = "import os, tempfile; raise ValueError(os.getuid(), os.environ['HOME'], tempfile.mkdtemp())"
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(write_tree(folder, {"torch.py": source}), 0o755)
        monkeypatch.setenv("PYTHONPATH", folder)
        reason = check("/usr/bin/python3", "openblas", account=Account("nobody"))[0]["import_torch"]["reason"]
    nobody = pwd.getpwnam("nobody")
    assert reason.startswith(f"ValueError: ({nobody.pw_uid}, {nobody.pw_dir!r}, ")
    assert not Path(reason.split("'")[-2]).exists()


def test_a_subset_brings_what_it_needs_and_keeps_the_nan_probe_first():
    assert select(["NMS-gpu", "matmul"], False) == [
        *("import_torch", "matmul_cpu", "import_torchvision", "start_gpu", "matmul_gpu", "nms_gpu")
    ]
    assert select([], False)[:4] == ["import_torch", "openblas", "matmul_cpu", "convolution_cpu"]


@pytest.mark.parametrize(
    ("interpreter", "checks", "options", "message"),
    [
        ("/absent", [], {}, "no Python at /absent"),
        (sys.executable, ["matmull"], {}, "no check named 'matmull'. Choose among: import_torch"),
        (sys.executable, ["matmul"] * 101, {}, "at most 100 names"),
        (sys.executable, [], {"timeout": 0}, "positive number"),
        (sys.executable, [], {"timeout": float("nan")}, "positive number"),
        (sys.executable, [], {"import_first": ["os; print(1)"]}, "as they follow 'import'"),
    ],
)
def test_bad_input_is_refused(interpreter, checks, options, message):
    with pytest.raises(Refusal, match=message):
        check(interpreter, *checks, **options)


def test_the_module_reports_in_check_mode_under_python_3_6(python, tmp_path):
    variables = dict(os.environ, ANSIBLE_COLLECTIONS_PATH=str(PROJECT / "collections"), ANSIBLE_HOME=str(tmp_path))
    done = run(
        *(BUILD / "venv/core-2.16/bin/ansible", "localhost", "--check", "--one-line"),
        *("-e", f"ansible_python_interpreter={OLD_PYTHON}", "-m", "edgeml.jetson.torch_check"),
        *("-a", f"python={python} checks=matmul,numpy_cpu"),
        env=variables,
        input="",
    )
    result = json.loads(done.stdout.partition("=>")[2])
    assert (result["changed"], result["torch"]["version"]) == (False, "1.13.1")
    assert [each["status"] for each in result["checks"]] == ["passed"] * 3 + ["skipped"] * 2


def test_the_manual_lists_every_check():
    page = (PROJECT / "docs/checks.md").read_text()
    assert [name for name in CHECKS if f"`{name}`" not in page and f"`{name[:-4]}_*`" not in page] == []

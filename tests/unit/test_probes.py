import sys

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils import _probes
from ansible_collections.edgeml.jetson.plugins.module_utils._child import run_probe
from ansible_collections.edgeml.jetson.plugins.module_utils._errors import Refusal
from ansible_collections.edgeml.jetson.plugins.module_utils._imports import import_statuses
from ansible_collections.edgeml.jetson.plugins.plugin_utils._verdict import judge

from tests.boards import BUILD, write_tree

PYTHONS = [sys.executable, str(BUILD / "python/3.6/bin/python")]
PACKAGES = {
    "fine": ("__version__ = '1.2'", "ok"),
    "noisy": ("import os; os.write(1, b'\\xff{' * 2_000_000)", "ok"),
    "lingering": ("import threading, time; threading.Thread(target=time.sleep, args=[999]).start()", "ok"),
    "lacking": ("import absent", "error"),
    "prompting": ("input()", "error"),
    "exiting": ("raise SystemExit(0)", "error"),
    "vanishing": ("import os; os._exit(0)", "error"),
    "crashing": ("import os; os.kill(os.getpid(), 4)", "crashed"),
}
# A torch with just enough arithmetic for the product, and a GPU that can be made faulty.
TORCH = """
import types
__version__, version = "2.0", types.SimpleNamespace(cuda="12.6")
cuda = types.SimpleNamespace(is_available=lambda: {available})
class tensor:
    def __init__(self, rows, device):
        assert device == "cuda"
        self.rows = rows
    def __matmul__(self, other):
        rows = [[sum(a * b for a, b in zip(r, c)) + {error} for c in zip(*other.rows)] for r in self.rows]
        return tensor(rows, "cuda")
    def cpu(self): return self
    def tolist(self): return self.rows
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    return lambda sources: write_tree(tmp_path, {f"{name}.py": source for name, source in sources.items()})


@pytest.mark.parametrize("python", PYTHONS)
def test_no_package_affects_another(install, python):
    folder = install({name: source for name, (source, _) in PACKAGES.items()})
    found = import_statuses(python, [*PACKAGES, "absent", "absent.part", "x'; print(1)"], 60, None)

    assert {name: found[name]["status"] for name in PACKAGES} == {name: want for name, (_, want) in PACKAGES.items()}
    assert [each["status"] for each in found.values()][-3:] == ["missing"] * 3
    assert found["crashing"]["signal"] == "SIGILL"
    assert "absent" in found["lacking"]["error"]
    assert found["fine"] == {
        **{"status": "ok", "version": "1.2", "path": f"{folder}/fine.py"},
        **{"error": None, "signal": None, "gpu_archs": None},
    }
    assert not (folder / "__pycache__").exists()


def test_a_hang_is_a_timeout(install):
    install({"hanging": "import time; time.sleep(999)"})
    assert import_statuses(sys.executable, ["hanging"], 0.3, None)["hanging"]["status"] == "timeout"


def test_a_missing_interpreter_is_refused():
    with pytest.raises(Refusal, match="no Python at /absent"):
        import_statuses("/absent", ["os"], 1, None)


@pytest.mark.parametrize(
    ("available", "error", "required", "optional", "reason"),
    [
        (True, "0", "passed", "passed", None),
        (True, "float('nan')", "failed", "skipped", "gave [[nan"),
        (True, "1 / 0", "failed", "skipped", "ZeroDivisionError"),
        (False, "0", "failed", "skipped", "finds no GPU"),
    ],
)
def test_the_gpu_passes_only_with_the_right_numbers(install, available, error, required, optional, reason):
    install({"torch": TORCH.format(available=available, error=error)})
    gpu = run_probe(PYTHONS[1], _probes.torch_product, "cuda").answer
    strict, lenient = judge({}, [], gpu, require_gpu=True), judge({}, [], gpu, require_gpu=False)
    assert (strict.gpu, lenient.gpu, lenient.failures) == (required, optional, [])
    assert reason in strict.failures[0] if reason else strict.failures == []


def test_only_required_packages_fail_a_board():
    imports = {name: {"status": "error", "error": "boom"} for name in ("torchvision", "extra")}
    verdict = judge(imports, ["torchvision"], {"result": "passed"}, require_gpu=False)
    assert verdict.failures[0] == "torchvision does not import (error): boom"
    assert verdict.notes == ["extra does not import (error): boom"]

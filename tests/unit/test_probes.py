import sys

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils import _probes
from ansible_collections.edgeml.jetson.plugins.module_utils._child import run_probe
from ansible_collections.edgeml.jetson.plugins.plugin_utils._verdict import judge

from tests.boards import BUILD, write_tree

PYTHONS = [sys.executable, str(BUILD / "python/3.6/bin/python")]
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

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils import _probes
from ansible_collections.edgeml.jetson.plugins.module_utils._child import run_probe

from tests.boards import BUILD, write_tree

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
    ("available", "error", "result", "reason"),
    [
        (True, "0", "passed", ""),
        (True, "float('nan')", "failed", "gave [[nan"),
        (True, "1 / 0", "failed", "ZeroDivisionError"),
        (False, "0", "unavailable", "finds no GPU"),
    ],
)
def test_an_installed_torch_counts_as_working_only_with_the_right_numbers(install, available, error, result, reason):
    install({"torch": TORCH.format(available=available, error=error)})
    gpu = run_probe(str(BUILD / "python/3.6/bin/python"), _probes.torch_product, "cuda").answer
    assert (gpu["result"], reason in gpu.get("reason", "")) == (result, True)

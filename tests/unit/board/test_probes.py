import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._process import probes
from ansible_collections.edgeml.jetson.plugins.module_utils._process.child import run_probe

from simulator import BUILD, write_tree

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
    gpu = run_probe(str(BUILD / "python/3.6/bin/python"), probes.torch_product, "cuda").answer
    assert (gpu["result"], reason in gpu.get("reason", "")) == (result, True)


@pytest.mark.parametrize(
    ("requirements", "constraints", "are_met"),
    [
        (["Top_Pkg>=1", "absent; python_version < '3'"], ["absent==1", "low==2.0a0+nv1"], True),
        (["top-pkg[fine]"], [], True),
        (["top-pkg>1"], [], False),
        (["top-pkg[wanting]"], [], False),
        (["needs-newer"], [], False),
        (["top-pkg"], ["low<1"], False),
        (["absent"], [], False),
    ],
)
def test_requirements_count_as_met_only_where_pip_would_have_nothing_to_do(
    tmp_path, monkeypatch, requirements, constraints, are_met
):
    extras = "Provides-Extra: fine\nProvides-Extra: wanting\nRequires-Dist: absent; extra == 'wanting'\n"
    packages = {
        "top_pkg-1": f"Requires-Dist: low\n{extras}",
        "low-2.0a0+nv1": "",
        "needs_newer-1": "Requires-Dist: low>3\n",
    }
    for stem, more in packages.items():
        name, version = stem.split("-")
        metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{more}"
        write_tree(tmp_path, {f"{stem}.dist-info/METADATA": metadata})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))

    outcome = run_probe(str(BUILD / "venv/tools/bin/python"), probes.requirements_met, requirements, constraints)

    assert bool(outcome.answer and outcome.answer["are_met"]) == are_met, outcome

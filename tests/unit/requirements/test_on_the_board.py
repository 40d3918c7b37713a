import random
from types import SimpleNamespace

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.module_utils._formats.distributions import Distribution
from ansible_collections.edgeml.jetson.plugins.module_utils._install.pruning import unneeded
from ansible_collections.edgeml.jetson.plugins.module_utils._install.relaxing import admitting_snapshot
from ansible_collections.edgeml.jetson.plugins.module_utils._model.plan import NO_APPLICATION
from ansible_collections.edgeml.jetson.plugins.plugin_utils._store.gpu_parts import Gpu, check_gpu_part
from ansible_collections.edgeml.jetson.plugins.plugin_utils._store.store import Store
from packaging.requirements import Requirement

from simulator.stand_ins.wheels import fatbin, gpu_library, make_wheel, sha256

SNAPSHOT = "2.5.0a0+872d972e41.nv24.08"
ORIN = Gpu("8.7", "36.4.3", {"12"}, {"9"}, False)


def test_an_edited_need_takes_the_snapshot_just_where_it_took_the_release():
    chance = random.Random(3)
    bounds = [sign + version for sign in (">=", "==", "~=", "<=", ">") for version in ("2.4", "2.5", "2.5.0", "2.5.1")]
    for _ in range(300):
        line = f'torch ({",".join(chance.sample(bounds, chance.randint(1, 2)))}) ; python_version >= "2.5"'
        before, after = Requirement(line), Requirement(admitting_snapshot(line, SNAPSHOT))
        assert after.marker == before.marker
        assert after.specifier.contains(SNAPSHOT, True) == before.specifier.contains("2.5.0"), line
        for other in ("2.4.1", "2.5.0", "2.5.1", "2.6.0", "3.0"):
            assert after.specifier.contains(other) == before.specifier.contains(other), (line, other)
    assert admitting_snapshot("torch==2.5.0", "2.5.0") == "torch==2.5.0"


def test_only_what_we_installed_and_nothing_needs_is_pruned():
    needs = {
        "app": ["core[Fast_Path]", 'docs; extra == "docs"'],
        "core": ['turbo; extra == "fast-path"'],
        "by-hand": ['shared; extra == "any"'],
        "dropped": ["its-own", "core"],
    }
    names = ["app", "core", "turbo", "docs", "shared", "dropped", "its-own", "upgraded", "swapped", "by-hand", "pip"]
    present = {name: Distribution(name, "1", [], "", needs.get(name, [])) for name in names}
    ours = {name: {"version": "1"} for name in names if name != "by-hand"}
    ours |= {"upgraded": {"version": "1", "was_users": True}, "swapped": {"version": "0"}}
    target = SimpleNamespace(
        plan=SimpleNamespace(application=NO_APPLICATION._replace(prunes=True)),
        environment=SimpleNamespace(distributions=lambda: present, state={"installed": ours, "packages": {}}),
        own_versions=dict,
        asked=lambda: {"requirements": ["app"]},
    )
    assert unneeded(target, {}) == ["docs", "dropped", "its-own"]
    assert unneeded(target, {"app": Distribution("app", "2", [], "", ["its-own"])}) == [
        "core",
        "docs",
        "dropped",
        "turbo",
    ]
    target.plan.application = NO_APPLICATION
    assert unneeded(target, {}) == []


@pytest.fixture
def verdict(tmp_path):
    def judge(name, archs, needs=(), gpu=ORIN):
        library = gpu_library(fatbin(archs) if archs else b"", tuple(needs))
        wheel = make_wheel(tmp_path, f"{name}-1-py3-none-any.whl", {"another_folder/core.so": library})
        store, digest = Store(tmp_path / "store"), sha256(wheel)
        store.add(wheel, digest)
        try:
            return check_gpu_part(wheel.name, digest, gpu, store)
        except Refusal as refusal:
            return f"Refused: {refusal}"

    return judge


@pytest.mark.parametrize(
    ("archs", "needs", "words"),
    [
        (["sm_89", "sm_90"], [], "no code for this GPU, sm_87, only for sm_89, sm_90"),
        (["sm_87"], ["libcudart.so.13"], "needs CUDA 13, and this board has CUDA 12"),
        (["sm_87"], ["libcublas.so.12", "libcudnn.so.8"], "needs cuDNN 8, and this board has cuDNN 9"),
    ],
)
def test_an_unfit_gpu_package_is_refused_and_any_other_wheel_draws_a_warning(verdict, archs, needs, words):
    refusal, warning = verdict("onnxruntime_gpu", archs, needs), verdict("detector", archs, needs)
    assert (refusal[:7], warning[:12]) == ("Refused", "The GPU part")
    assert words in refusal
    assert words in warning


def test_what_fits_or_is_optional_passes(verdict):
    assert verdict("onnxruntime_gpu", ["sm_87"], ["libcudart.so.12", "libcufft.so.11", "libcudnn.so.9"]) is None
    assert verdict("cupy_cuda12x", ["sm_87"], ["libcudnn.so.8"]) is None
    assert verdict("detector", ["sm_87"], ["libcudart.so.11.0", "libcudart.so.12"]) is None
    assert verdict("detector", []) is None
    assert "CPU-only" in verdict("torchaudio", [])
    assert verdict("torchaudio", [], gpu=ORIN._replace(capability=None)) is None

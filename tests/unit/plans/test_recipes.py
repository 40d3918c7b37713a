"""What the PyTorch and MAGMA recipes choose and refuse. tests/slow/test_recipes.py runs them."""

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.plugin_utils._builds.magma import magma_recipe
from ansible_collections.edgeml.jetson.plugins.plugin_utils._builds.torch import torch_recipe, torch_release
from packaging.version import Version

from simulator.stand_ins.sample_projects import magma_project, torch_project
from tests.support.recipes import NANO, ORIN, ORIN_5, THOR, TX2, XAVIER_4, XAVIER_5, stopped_because

SUMMARY = """\
cmake -DUSE_CUDA=1 -DUSE_CUDNN=1 -DUSE_MAGMA=1 ..
-- Compiling with MAGMA support
-- ******** Summary ********
--   USE_LAPACK            : 1
--   USE_CUDA              : ON
--     CUDA static link    : OFF
--     USE_CUDNN           : 1
--     USE_CUDSS           : 0
--   Private Dependencies : pthreadpool;cpuinfo
"""


@pytest.mark.parametrize(
    ("wanted", "usual", "platform", "gcc", "release"),
    [
        ("2.1", None, ORIN_5, "9.4.0", "2.1.2"),
        ("2.1.0", "2.2.0", ORIN_5, None, "2.1.0"),
        ("2.1.0a0+41361538.nv23.06", None, ORIN_5, None, "2.1.0"),
        ("2.10", None, ORIN, "11", "2.10.0"),
        ("2", None, ORIN_5, None, "2.4.1"),
        ("1.13.1", None, NANO._replace(python="3.8"), "7.5.0", "1.13.1"),
        (None, "1.10.0", NANO, "7.5.0", "1.10.0"),
        (None, "1.11.0a0+17540c5", NANO, None, "1.10.2"),
        (None, "2.5.0a0+872d972e41.nv24.08", ORIN, "12.2.0", "2.5.0"),
        (None, "1.14.0a0+44dac51c", XAVIER_5, "9.3.0", "2.1.2"),
        (None, None, XAVIER_5, "9.4.0", "2.4.1"),
        (None, "2.14.1+cu130", THOR, "13.3.0", "2.12.1"),
    ],
)
def test_the_release_that_is_built(wanted, usual, platform, gcc, release):
    assert torch_release(wanted and Version(wanted), usual, platform, gcc) == release


@pytest.mark.parametrize(
    ("wanted", "platform", "gcc", "message"),
    [
        ("1.11", NANO, None, r"needs Python 3\.7 to 3\.10, .* has 3\.6\. It can build 1\.10\.0, 1\.10\.1, 1\.10\.2\.$"),
        ("2.0", NANO._replace(python="3.8"), None, r"needs CUDA 11\.0 to 12\.3, .* has 10\.2\. .* 1\.13\.1\.$"),
        ("2.4.1", THOR, None, r"needs CUDA 11\.0 to 12\.x, .* has 13\.0\. It can build 2\.9\.0"),
        ("2.2", ORIN_5, "9.3.0", r"needs GCC 9\.4 or later, .* has 9\.3\.0\. .* 2\.1\.2\.$"),
        ("2.9", THOR._replace(cuda="12.9"), None, r"sm_110, needs CUDA 13\.0 .* no other release"),
        ("2.9", THOR._replace(capability="7.2"), None, "no longer compiles for its GPU, sm_72"),
        ("2.5.7", ORIN, None, r"2\.5\.7: there is no recipe .* 2\.5\.1"),
        ("1.9", NANO, None, "no recipe"),
        (None, NANO._replace(cuda="10.0"), None, r"none fits Python 3\.6 with CUDA 10\.0\. Turn jetson_pytorch_build"),
    ],
)
def test_a_release_that_cannot_be_built_is_refused(wanted, platform, gcc, message):
    with pytest.raises(Refusal, match=message):
        torch_release(wanted and Version(wanted), "1.4.0", platform, gcc)


@pytest.mark.parametrize(
    ("release", "platform", "edited"),
    [
        ("1.10.0", NANO, ["CUDAContext.cpp", "KernelUtils.h", "vec256_float_neon.h"]),
        ("1.13.1", TX2, ["CUDAContext.cpp", "KernelUtils.h", "vec256_float_neon.h"]),
        ("1.10.0", XAVIER_4, ["vec256_float_neon.h"]),
        ("2.0.1", XAVIER_5, []),
        ("2.0.1", ORIN_5, ["cpp_extension.py"]),
        ("2.1.0", ORIN_5, []),
        ("2.9.1", THOR, []),
    ],
)
def test_each_board_gets_only_its_edits(release, platform, edited):
    assert [edit.file.rpartition("/")[2] for edit in torch_recipe(release, platform, False).edits] == edited


def test_settings_follow_the_jetpack_and_magma():
    old, new = torch_recipe("1.10.0", NANO, False).variables, torch_recipe("2.5.0", ORIN, True).variables
    assert (old["USE_MAGMA"], old["USE_QNNPACK"], old.get("MAGMA_HOME")) == ("0", "0", None)
    assert (new["USE_MAGMA"], new["USE_CUSPARSELT"], new["MAGMA_HOME"]) == ("1", "0", "{work}/magma")


@pytest.mark.parametrize(
    ("recipe", "project"),
    [
        (torch_recipe("1.10.0", NANO, False), torch_project),
        (torch_recipe("1.13.1", ORIN_5, False), torch_project),
        (magma_recipe(NANO, "1.10.0"), magma_project),
        (magma_recipe(THOR, "2.9.1"), magma_project),
    ],
)
def test_every_edit_matches_its_sample_and_refuses_a_changed_one(tmp_path, recipe, project):
    project(tmp_path)
    assert recipe.edits
    for edit in recipe.edits:
        text = changed = (tmp_path / edit.file).read_text()
        assert edit.applied_to(text) != text
        for word in "device_prop;", "1024", "__aarch64__", "arches", "32", "_shfl", "clockRate", "STANDARD":
            changed = changed.replace(word, "other")
        with pytest.raises(Refusal, match=f"does not apply: {edit.file}"):
            edit.applied_to(changed)


def test_only_the_blocks_of_lu_shrink(tmp_path):
    (edit,) = magma_recipe(XAVIER_4, "1.10.0").edits
    edited = edit.applied_to((magma_project(tmp_path) / edit.file).read_text())
    assert (edited.count(" 16;"), edited.count(" 32;")) == (4, 1)


@pytest.mark.parametrize(
    ("old", "new", "meaning"),
    [
        (": ON", ": OFF", "turned CUDA off"),
        (": ON", ": 0", "turned CUDA off"),
        ("USE_CUDA  ", "HAS_CUDA  ", "does not show CUDA as on"),
        ("USE_CUDNN           : 1", "USE_CUDNN           : OFF", "turned cuDNN off"),
        ("USE_LAPACK            : 1", "USE_LAPACK            :", "turned LAPACK off"),
        ("Compiling with MAGMA", "MAGMA not found. Compiling without MAGMA", "turned MAGMA off"),
        ("-- Compiling with MAGMA support", "  Not compiling with MAGMA.  Suppress this", "turned MAGMA off"),
        ("-- Compiling with MAGMA support", "", "did not take up MAGMA"),
    ],
)
def test_the_summary_stops_a_build(old, new, meaning):
    with_magma, without = torch_recipe("2.5.0", ORIN, True), torch_recipe("2.5.0", ORIN, False)
    assert stopped_because(with_magma, SUMMARY) is None
    assert meaning in stopped_because(with_magma, SUMMARY.replace(old, new))
    assert (stopped_because(without, SUMMARY.replace(old, new)) is None) == ("MAGMA" in meaning)


@pytest.mark.parametrize(
    ("platform", "torch", "tag", "edits", "cmake"),
    [
        (NANO._replace(cuda="10.0"), "1.4.0", "v2.6.1", 5, "3.13"),
        (TX2, "1.10.0", "v2.6.1", 5, "3.13"),
        (XAVIER_4, "1.10.0", "v2.6.1", 1, None),
        (XAVIER_5, "2.1.0a0+41361538.nv23.06", "v2.9.0", 0, "3.18"),
        (ORIN, "2.14.1", "v2.9.0", 0, "3.18"),
        (THOR, "2.12.1+cu130", "v2.9.0", 2, "3.18"),
        (THOR, torch_release(None, None, THOR, None), "v2.9.0", 2, "3.18"),
        (THOR, "2.14.1+cu130", "v2.10.0", 0, "3.18"),
    ],
)
def test_the_magma_that_fits(platform, torch, tag, edits, cmake):
    recipe = magma_recipe(platform, torch)
    assert (recipe.tag, len(recipe.edits), recipe.least_cmake) == (tag, edits, cmake)
    assert any(step.argv[0] == "cmake" for step in recipe.steps) == bool(cmake)


@pytest.mark.parametrize(
    ("platform", "message"),
    [
        (NANO._replace(cuda="9.0"), r"CUDA 10 to 13, not 9\.0"),
        (THOR._replace(cuda="14.0"), r"CUDA 10 to 13, not 14\.0"),
        (ORIN._replace(cuda="10.2"), r"sm_87, needs CUDA 11\.4"),
    ],
)
def test_magma_is_refused_where_none_fits(platform, message):
    with pytest.raises(Refusal, match=f"{message}.* Turn jetson_magma_enabled off"):
        magma_recipe(platform, "2.5.0")

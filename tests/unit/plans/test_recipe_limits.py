"""Releases of torch that a board's toolkit cannot compile, and settings that break some of those that it can."""

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.module_utils._survey.model import Present
from ansible_collections.edgeml.jetson.plugins.plugin_utils._builds.torch import torch_recipe, torch_release
from ansible_collections.edgeml.jetson.plugins.plugin_utils._plan.choice import Chosen
from ansible_collections.edgeml.jetson.plugins.plugin_utils._settings.read import read_settings
from packaging.version import Version

from tests.support.plans import facts_of, knowledge_of
from tests.support.recipes import NANO, ORIN, ORIN_5, THOR, XAVIER_5


@pytest.mark.parametrize(
    ("platform", "newest"),
    [(ORIN_5._replace(python="3.10"), "2.4.1"), (ORIN._replace(python="3.11", cuda="12.2"), "2.9.1")],
)
def test_the_release_that_a_board_picks_suits_its_toolkit(platform, newest):
    assert torch_release(None, None, platform, None) == newest


@pytest.mark.parametrize(
    ("release", "bad", "good"),
    [
        *((release, "11.7", "11.8") for release in ("2.5.1", "2.6.0", "2.7.1", "2.8.0")),
        *((release, "12.3", "12.4") for release in ("2.10.0", "2.11.0")),
        ("2.9.1", "13.2", "13.0"),
    ],
)
def test_a_release_is_refused_with_a_toolkit_that_cannot_compile_it(release, bad, good):
    assert torch_release(Version(release), None, ORIN._replace(cuda=good), None) == release
    with pytest.raises(Refusal, match=f"it needs CUDA .* this board has {bad}"):
        torch_release(Version(release), None, ORIN._replace(cuda=bad), None)


@pytest.mark.parametrize("asked", [{}, {"jetson_pytorch_version": "2.11"}])
def test_a_torch_that_was_compiled_outside_these_limits_stays(asked):
    knowledge = knowledge_of(facts=facts_of("36.3.0", ["12.2"], "8.9.4"))
    venv = knowledge.survey.venv
    venv.packages["torch"] = Present("2.11.0", True, False, False)
    venv.state["packages"]["torch"] = {"sha256": "0", "origin": "key", "fingerprint": "f", "built_for": None}
    venv.state["recipe"]["cuda"] = "12.2"
    chosen = Chosen(read_settings({"jetson_pytorch_build": True, **asked}), knowledge)
    assert chosen.entry.torch.version == "2.11.0"


@pytest.mark.parametrize(("release", "is_set"), [("2.3.0", False), ("2.4.1", False), ("2.5.0", True)])
def test_the_linker_script_is_used_from_2_5(release, is_set):
    assert (torch_recipe(release, ORIN, False).variables.get("USE_PRIORITIZED_TEXT_FOR_LD") == "1") == is_set


@pytest.mark.parametrize(("cuda", "setting"), [("11.4", "0"), ("11.6", None)])
def test_flash_attention_is_off_before_cuda_11_6(cuda, setting):
    assert torch_recipe("2.3.1", ORIN_5._replace(cuda=cuda), False).variables.get("USE_FLASH_ATTENTION") == setting


@pytest.mark.parametrize(("release", "platform"), [("1.10.0", NANO), ("2.4.1", XAVIER_5), ("2.9.1", THOR)])
def test_no_board_needs_a_compiler_with_sve(release, platform):
    assert torch_recipe(release, platform, False).variables["BUILD_IGNORE_SVE_UNAVAILABLE"] == "1"

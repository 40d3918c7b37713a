"""What a board must have, or be told, for a prebuilt torch to run."""

import pytest
from ansible_collections.edgeml.jetson.plugins.filter.explain import explain
from ansible_collections.edgeml.jetson.plugins.module_utils._survey.model import FoundToolkit
from ansible_collections.edgeml.jetson.plugins.plugin_utils._plan.cuda import plan_cuda

from tests.support.plans import FULL, facts_of, plan_for


@pytest.mark.parametrize(
    ("nvcc", "more", "optional"), [(False, [], ["cuda-cupti-12-6"]), (False, ["libcupti"], []), (True, [], [])]
)
def test_a_runtime_without_cupti_gets_it(nvcc, more, optional):
    toolkits = {"12.6": FoundToolkit(nvcc, False, [*FULL, *more])}
    assert plan_cuda("12.6", "9", None, facts_of(), toolkits).optional_apt == optional


def test_the_jetpack_6_default_asks_for_webps_library_and_not_its_headers():
    assert [name for name in plan_for().plan.pytorch.apt if "webp" in name] == ["libwebp7"]


def test_mixed_cudnn_libraries_are_explained():
    (found,) = explain("RuntimeError: cuDNN error: CUDNN_STATUS_SUBLIBRARY_VERSION_MISMATCH", {"l4t": "39.2.0"})
    assert "jetson_pytorch_version to 2.11.0" in found["fix"]


def test_dockers_raw_table_has_three_cures_and_the_risk_of_one():
    fix = explain("iptables v1.8.7 (legacy): can't initialize iptables table `raw'")[0]["fix"]
    for words in ("--network host", "27.5.1", "DOCKER_INSECURE_NO_IPTABLES_RAW=1", "published on 127.0.0.1"):
        assert words in fix

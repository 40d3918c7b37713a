"""torch_check on the oldest and the newest torch, and on the one that the demo installs."""

import pytest

from simulator.downloads.real_torch import torch_python
from tests.support.torch_suite import TorchSuite, check


@pytest.fixture(scope="module", params=["1.4", "1.13", "newest"])
def python(request):
    return torch_python(request.param)


class TestRelease(TorchSuite):
    pass


def test_the_newest_torch_has_a_real_fp16_convolution_on_the_cpu():
    checks, facts = check(torch_python("newest"), "fp16_convolution", "magma")
    assert checks["fp16_convolution_cpu"]["status"] == checks["magma"]["status"] == "passed"
    assert facts["cudnn"].startswith("9.")
    assert "sm_80" in facts["gpu_archs"]


def test_an_old_torch_is_not_said_to_lack_magma_before_the_gpu_has_started(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    _, facts = check(torch_python("1.4"), "magma")
    assert (facts["magma"], facts["cuda"], facts["cudnn"]) == (None, "10.1", "7.6.3")

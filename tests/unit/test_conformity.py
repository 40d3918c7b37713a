"""A board against what the variables ask for."""

import pytest
from ansible_collections.edgeml.jetson.plugins.plugin_utils._conformity import Wishes, conformity

from tests.examinations import record

WHEEL = {"is_there": True, "is_as_left": True, "was_swapped": False, "version": "1"}
HELD = {"path": "/v", "requirements": [], "addresses": {}, "different": {}, "missing_guards": [], "login": None}


def failures(wishes, wheels=("torch", "torchvision"), **versions):
    held = {**HELD, "lost": {}, "wheels": dict.fromkeys(wheels, WHEEL)}
    found = {"holdings": held, "versions": versions, "markers": {"python_version": "3.10"}, "service": None}
    return {each.name: each.reason for each in conformity(found, wishes) if each.status == "failed"}


def test_a_listed_extra_needs_its_packages():
    rover = {"version": "1", "requires": ['motor; extra == "arm"', 'qt; extra == "gui"']}
    wishes = Wishes(requirements=["rover[arm]"])
    assert "rover[arm] is listed, and lacks motor." in failures(wishes, rover=rover)["listed_rover"]
    assert failures(wishes, rover=rover, motor={"version": "1", "requires": []}) == {}


def test_an_extension_that_was_never_built_fails():
    assert "names 1, and the environment has 0" in failures(Wishes(extensions=1))["extensions"]
    assert failures(Wishes(extensions=1), ["torch", "torchvision", "fast-ops"]) == {}


@pytest.mark.parametrize(
    ("error", "status"),
    [
        ("RuntimeError: Detected that PyTorch and TorchAudio were compiled with different CUDA versions", "failed"),
        ("RuntimeError: operator torchvision::nms does not exist", "failed"),
        ("RuntimeError: No camera is connected", "warning"),
    ],
)
def test_a_listed_package_fails_for_its_build_and_only_warns_for_its_hardware(error, status):
    checks = record({"found.listed": ["extra"], "imports.extra.status": "error", "imports.extra.error": error})[
        "checks"
    ]
    assert [check["status"] for check in checks if check["name"] == "import_extra"] == [status]

"""A board against what the variables ask for."""

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._verdict.conformity import Wishes, conformity

from tests.support.examinations import record

WHEEL = {"is_there": True, "is_as_left": True, "was_swapped": False, "is_built": True, "version": "1"}
HELD = {"path": "/v", "requirements": [], "addresses": {}, "different": {}, "missing_guards": [], "login": None}


def failures(wishes, wheels=("torch", "torchvision"), held=(), found=(), **versions):
    sound = {"lost": {}, "damaged": [], "is_cut_off": False, "wheels": dict.fromkeys(wheels, WHEEL)}
    held = {**HELD, **sound, **dict(held)}
    usual = {"markers": {"python_version": "3.10"}, "service": None, "flaws": {}, "wanted_python": "3.10"}
    found = {"holdings": held, "versions": versions, **usual, **dict(found)}
    return {each.name: each.reason for each in conformity(found, wishes, ["12.6"]) if each.status == "failed"}


ACTIVE = {"login": {"is_ours": True, "was_activated": True, "other_cuda": None, "python": "/v/bin/python3"}}


@pytest.mark.parametrize(
    ("wishes", "seen", "failed"),
    [
        (Wishes(python="python3.10", cuda="12.6", activate=True), {"held": ACTIVE}, []),
        (Wishes(python="python3.12"), {"found": {"wanted_python": "3.12"}}, ["python_version"]),
        (Wishes(python="python4"), {"found": {"wanted_python": None}}, ["python_version"]),
        (Wishes(cuda="12.4"), {}, ["cuda_version"]),
        (Wishes(activate=False), {"held": ACTIVE}, ["login"]),
        (Wishes(), {"held": {"is_cut_off": True}}, ["last_change"]),
        (Wishes(), {"held": {"damaged": ["numpy"]}}, ["dependencies"]),
    ],
)
def test_a_board_that_differs_from_its_variables_fails(wishes, seen, failed):
    assert list(failures(wishes, **seen)) == failed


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
        ("ModuleNotFoundError: No module named 'extra.display'", "failed"),
        ("ImportError: libdisplay.so.1: cannot open shared object file", "failed"),
        ("ImportError: failed to acquire X connection: Bad display name", "warning"),
        ("RuntimeError: No camera is connected", "warning"),
    ],
)
def test_a_listed_package_fails_for_its_build_and_only_warns_for_its_hardware(error, status):
    checks = record({"found.listed": ["extra"], "imports.extra.status": "error", "imports.extra.error": error})[
        "checks"
    ]
    assert [check["status"] for check in checks if check["name"] == "import_extra"] == [status]

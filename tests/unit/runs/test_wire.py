"""The typed boundary between the controller and a board."""

import json

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._apt.converge import converge_apt
from ansible_collections.edgeml.jetson.plugins.module_utils._base.changes import Changes
from ansible_collections.edgeml.jetson.plugins.module_utils._model.calls import carried_out, worded
from ansible_collections.edgeml.jetson.plugins.module_utils._model.places import FileRef
from ansible_collections.edgeml.jetson.plugins.module_utils._model.plan import AptWish, Plan
from ansible_collections.edgeml.jetson.plugins.module_utils._model.wire import from_data, to_data

from simulator import BUILD, PROJECT, run
from tests.support.plans import BOTH, plan_for

READ_BACK = """
import json, sys
from ansible_collections.edgeml.jetson.plugins.module_utils._model import plan, wire
print(ascii(wire.from_data(plan.Plan, json.load(sys.stdin))))
"""


def test_a_plan_arrives_whole_under_python_3_6():
    plan = plan_for(dict.fromkeys(BOTH, "ours"), jetson_pytorch_build=True, jetson_magma_enabled=True).plan
    assert from_data(Plan, to_data(plan)) == plan
    there = run(
        BUILD / "python/3.6/bin/python", "-Bc", READ_BACK, input=json.dumps(to_data(plan)), cwd=PROJECT / "collections"
    )
    assert there.stdout.strip() == ascii(plan)


@pytest.mark.parametrize(
    ("data", "named"),
    [({"filename": "a", "sha256": None}, "origin"), ({**to_data(FileRef("a", None)), "size": 1}, "size")],
)
def test_a_missing_or_unknown_field_is_an_error(data, named):
    with pytest.raises(TypeError, match=f"FileRef does not fit at {named}"):
        from_data(FileRef, data)


def test_the_board_fills_in_the_changes_and_gets_typed_arguments():
    call = worded(converge_apt, [AptWish([], [], 0)], {})
    assert (call["function"], list(call["arguments"])) == ("_apt.converge.converge_apt", ["wish"])
    assert carried_out(**call, changes=Changes(check_mode=True)) == {
        "packages": [],
        "download_bytes": 0,
        "installed_bytes": 0,
    }

"""Which packages a run changes, whom that would break, and the defaults that keep the system's packages working."""

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._environment.restore_point import PointSummary
from ansible_collections.edgeml.jetson.plugins.module_utils._environment.system_science import science_defaults
from ansible_collections.edgeml.jetson.plugins.module_utils._survey.model import Present
from ansible_collections.edgeml.jetson.plugins.plugin_utils._catalog.requirements import Selection, conflicts
from ansible_collections.edgeml.jetson.plugins.plugin_utils._plan.dependencies import unmet_by
from ansible_collections.edgeml.jetson.plugins.plugin_utils._plan.going_back import point_to_use
from packaging.version import Version

from tests.support.plans import knowledge_of

MARKERS = {"python_version": "3.6", "sys_platform": "linux"}
THE_THREE = ["pandas", "scipy", "matplotlib"]


def packages(*lines):
    """Each as "name version: requirement, requirement"."""
    parts = (line.partition(": ") for line in lines)
    return {
        title.split()[0]: {"version": title.split()[1], "requires": needs.split(", ") if needs else []}
        for title, _, needs in parts
    }


@pytest.mark.parametrize(
    ("present", "offered", "roots", "bounds", "changed"),
    [
        (["a 1: b", "b 1"], ["a 2: b>1", "b 2"], ["a"], [], set()),
        (["a 1: b", "b 1"], ["a 2: b>1", "b 2"], ["a>1"], [], {"a", "b"}),
        (["a 1: b", "b 1"], ["a 2: b, c", "b 2", "c 1"], ["a>1"], [], {"a", "c"}),
        (["a 1: b<2", "b 1"], ["a 2: b", "b 2"], ["a", "b>1"], [], {"a", "b"}),
        (["a 1: b", "b 1: gone"], ["a 2"], ["a"], [], {"a"}),
        (["numpy 2.2"], ["numpy 1.26"], ["numpy"], ["numpy<2"], {"numpy"}),
        (["a 1: b; extra == 'x'"], ["a 1: b; extra == 'x'", "b 1"], ["a[x]"], [], {"b"}),
        (["a 1: b; python_version > '3.7'"], ["a 1", "b 1"], ["a"], [], set()),
        (["a 1: torch>=2.3", "torch 2.5.0a0+nv"], ["a 2"], ["a"], [], set()),
        (["a 1: torch==2.3", "torch 2.6"], ["a 2: torch"], ["a"], [], {"a"}),
        (["a 2019d-odd: b (not a requirement"], ["a 2"], ["a>1"], [], set()),
    ],
)
def test_only_what_is_lacking_is_taken_from_a_resolved_set(present, offered, roots, bounds, changed):
    assert Selection(packages(*present), packages(*offered), MARKERS).to_install(roots, bounds, []) == changed


def test_a_package_that_is_installed_afresh_brings_what_its_new_version_needs():
    selection = Selection(packages("a 1"), packages("a 2: b", "b 1"), MARKERS)
    assert selection.to_install(["a"], [], ["a", "not-offered"]) == {"a", "b"}


def test_only_a_requirement_that_was_met_can_be_broken():
    before = packages("torch 2.3", "pinned 1: torch==2.3", "forced 1: torch>=9", "loose 1: torch")
    found = conflicts(before, {**before, **packages("torch 2.6")}, before, MARKERS)
    assert list(map(str, found)) == ["pinned 1 needs torch==2.3, and would have torch 2.6"]


@pytest.mark.parametrize(
    ("numpy", "python", "listed", "requirements", "constraints"),
    [
        ("1.13.3", "3.6.9", [], ["scipy==1.5.4"], []),
        ("1.13.3", "3.6.9", ["scipy==1.4"], [], []),
        ("1.17.4", "3.8.10", [], [], ["numpy<1.24"]),
        ("1.21.5", "3.10.12", [], [], ["numpy<2"]),
        ("1.26.4", "3.12.3", [], [], ["numpy<2"]),
        ("2.2.0", "3.12.3", [], [], []),
        ("1.26.4", "3.12.3", ["numpy"], THE_THREE, []),
        ("1.26.4", "3.12.3", ["numpy>=2", "pandas<3"], THE_THREE[1:], []),
        ("1.26.4", "3.12.3", ["numpy<=2"], THE_THREE, []),
        ("1.26.4", "3.12.3", ["numpy<2,>=1.20"], [], []),
        ("1.26.4", "3.12.3", ["numpy==1.*"], [], []),
        ("1.17.4", "3.8.10", ["numpy~=1.23.1"], [], []),
        ("1.17.4", "3.8.10", ["numpy~=1.23"], THE_THREE, []),
        ("1.17.4", "3.8.10", ["numpy==1.24.4"], THE_THREE, []),
    ],
)
def test_numpy_is_bound_by_the_systems_unless_it_is_named(numpy, python, listed, requirements, constraints):
    assert science_defaults(numpy, THE_THREE, python, listed, []) == {
        "requirements": requirements,
        "constraints": constraints,
    }


def test_an_older_set_lacks_only_the_defaults_that_it_does_not_meet():
    files = [{"filename": "numpy-1.24.4-cp38-cp38-linux_aarch64.whl"}]
    assert unmet_by(files, ["numpy<2", "numpy<1.24", "scipy==1.5.4"]) == ["numpy<1.24", "scipy==1.5.4"]


VENV = knowledge_of().survey.venv
OLD, NEW = {"run": "a", "wish": "2.4", "at": 1}, {"run": "b", "wish": "2.6", "at": 2}
OTHER_GROUP, NEXT_DAY = {**NEW, "wish": "2.1"}, {**NEW, "run": "c", "at": 3}


@pytest.mark.parametrize(
    ("own", "points", "fleet", "goes_earlier", "used"),
    [
        (NEW, {"previous": NEW}, [NEW, OLD], False, "previous"),
        (OTHER_GROUP, {"previous": OTHER_GROUP}, [NEW], False, "previous"),
        (NEW, {"previous": NEW}, [NEXT_DAY], False, "previous"),
        (NEW, {"previous": OLD, "packages": NEW}, [], False, "packages"),
        (None, {"previous": None}, [None], False, "previous"),
        (NEW, {"previous": OLD}, [], False, None),
        (OLD, {"previous": OLD}, [NEW], False, None),
        (None, {"previous": None}, [NEW], False, None),
        (OLD, {"repair": NEW}, [], False, None),
        (OLD, {"previous": OLD, "repair": NEW}, [NEW], True, "previous"),
        (OLD, {"repair": NEW}, [], True, "repair"),
    ],
)
def test_a_rollback_undoes_the_fleets_last_change_only(own, points, fleet, goes_earlier, used):
    points = {name: PointSummary({"torch": "2"}, [], False, change) for name, change in points.items()}
    venv = VENV._replace(restore_points=points, state={"last_change": own})
    point, note = point_to_use(venv, fleet, goes_earlier, None)
    assert (point, "stays as it is" in note) == (used, used is None)


@pytest.mark.parametrize(
    ("has", "had", "wanted", "used"),
    [
        ("2.4.0", "2.3.0", "2.6", None),
        ("2.6.0", "2.3.0", "2.6", "previous"),
        ("2.5.0a0+nv24.08", "2.3.0", "2.5", "previous"),
        ("2.6.0", "2.3.0", "2.3", "previous"),
        ("2.3.0", "2.6.0", "2.6", "previous"),
    ],
)
def test_a_board_that_still_awaits_the_upgrade_stays_although_the_others_are_off(has, had, wanted, used):
    points = {"previous": PointSummary({"torch": had}, [], False, OLD)}
    venv = VENV._replace(
        restore_points=points, state={"last_change": OLD}, packages={"torch": Present(has, True, False, False)}
    )
    assert point_to_use(venv, [OLD], False, Version(wanted))[0] == used


def test_a_first_install_is_undone_only_on_request():
    points = {"packages": PointSummary({}, [], False, NEW)}
    venv = VENV._replace(restore_points=points, state={})
    assert "Going back would remove torch" in point_to_use(venv, [], False, None)[1]
    assert point_to_use(venv, [], True, None)[0] == "packages"

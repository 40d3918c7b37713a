"""What an installed package is imported as, and whose dependant it is."""

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._environment.inventory import dependants
from ansible_collections.edgeml.jetson.plugins.module_utils._formats.distributions import import_name, installed

from simulator import write_tree


def dist_info(name, *files, requires=(), **other_files):
    metadata = f"Name: {name}\nVersion: 1\n" + "".join(f"Requires-Dist: {line}\n" for line in requires)
    parts = {"METADATA": metadata, "RECORD": "".join(f"{path},,\n" for path in files), **other_files}
    return {f"{name}-1.dist-info/{part}": text for part, text in parts.items()}


@pytest.mark.parametrize(
    ("tree", "module"),
    [
        (dist_info("PyYAML", "yaml/__init__.py", "yaml/a.py", "_yaml/__init__.py"), "yaml"),
        (dist_info("six", "six.py"), "six"),
        (dist_info("fast", "fast.cpython-310-aarch64-linux-gnu.so"), "fast"),
        (dist_info("protobuf", "google/protobuf/__init__.py", "google/protobuf/a.py"), "google.protobuf"),
        (dist_info("sdk", "kit/__init__.py", "tests/__init__.py", "tests/a.py"), "kit"),
        (dist_info("arm", "arm/__init__.py", "extra/__init__.py", "extra/a.py"), "arm"),
        (dist_info("my_robot", "my.pth", **{"direct_url.json": '{"dir_info": {"editable": true}}'}), "my_robot"),
        (dist_info("robot", "__editable___robot_finder.py", **{"top_level.txt": "rover\n"}), "rover"),
        (dist_info("opencv_python", "cv2/__init__.py", "opencv_python.libs/libopenblas-r0.so"), "cv2"),
        (dist_info("fonts", "fonts/a.ttf"), None),
    ],
)
def test_the_module_that_shows_whether_a_package_works(tmp_path, tree, module):
    write_tree(tmp_path, tree)
    (found,) = installed(str(tmp_path)).values()
    assert import_name(found) == module


def test_a_project_installed_for_development_has_its_version_and_needs(tmp_path):
    info = {"PKG-INFO": "Name: my-robot\nVersion: 3\n", "requires.txt": "torch==2.3\n\n[gui]\nqt\n"}
    info["top_level.txt"] = "rover\n"
    write_tree(tmp_path / "project/my_robot.egg-info", info)
    write_tree(tmp_path / "site", {"my-robot.egg-link": f"{tmp_path}/project\n.", "moved.egg-link": "/gone\n."})

    present = installed(str(tmp_path / "site"))

    found = present["my-robot"]
    assert (found.version, list(found.requires), import_name(found)) == ("3", ["torch==2.3"], "rover")
    assert import_name(present["moved"]) is None


def test_a_package_that_needs_torch_through_another_or_for_an_extra_is_its_dependant(tmp_path):
    needs = {"torch": [], "direct": ["torch"], "far": ["direct"], "extra": ['torch; extra == "gpu"'], "apart": []}
    for name, requires in needs.items():
        write_tree(tmp_path, dist_info(name, requires=requires))
    assert dependants(["torch"], installed(str(tmp_path))) == set(needs) - {"apart"}

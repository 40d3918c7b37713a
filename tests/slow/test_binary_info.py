"""Our reading of real CUDA binaries, against NVIDIA's own tool."""

import re
import sys
import zipfile

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.module_utils._formats.binaries import binary_info
from ansible_collections.edgeml.jetson.plugins.plugin_utils._catalog.wheel_names import WheelName
from ansible_collections.edgeml.jetson.plugins.plugin_utils._store.inspection import check_gpu_code
from ansible_collections.edgeml.jetson.plugins.plugin_utils._store.store import Store

from simulator import run
from simulator.downloads.cuda_tools import (
    REAL_WHEELS,
    THORS_TORCH,
    compile_extension,
    compile_library,
    cuobjdump,
    real_wheel,
)
from simulator.plays import play, tasks


def assert_agreement(found, library, cuda):
    assert (set(found["sass"]), set(found["ptx"])) == cuobjdump(library, "13.0" if cuda == "13.0" else "12.6")
    assert found["needed"] == sorted(re.findall(r"\(NEEDED\).*\[(.*)\]", run("readelf", "--dynamic", library).stdout))


@pytest.mark.parametrize(("cuda", "filename"), [*REAL_WHEELS.items(), ("13.0", THORS_TORCH)])
def test_published_wheels(tmp_path, cuda, filename):
    found = binary_info(str(real_wheel(filename)))
    assert found["sass"]
    assert found["unknown"] == []
    with zipfile.ZipFile(real_wheel(filename)) as wheel:
        for library in found["libraries"]:
            path = wheel.extract(library["name"], tmp_path)
            assert_agreement(library, path, cuda)
    unpacked = binary_info(str(tmp_path))
    assert {**unpacked, "libraries": None} == {**found, "libraries": None}
    for library in found["libraries"]:
        (tmp_path / library["name"]).unlink()


@pytest.mark.parametrize(
    ("cuda", "archs", "options"),
    [
        ("12.6", ["sm_53", "sm_62", "sm_72", "sm_87", "sm_90a", "compute_72", "compute_90a"], []),
        ("12.6", ["compute_72"], ["-Xfatbin=-compress-all"]),
        ("12.6", ["sm_87"], ["-rdc=true", "-gencode=arch=compute_87,code=lto_87"]),
        ("13.0", ["sm_87", "sm_100f", "sm_110a", "sm_121", "compute_120f"], []),
    ],
)
def test_what_nvcc_makes(tmp_path, cuda, archs, options):
    library = compile_library(tmp_path / "made.so", archs, options=options, cuda=cuda)
    found = binary_info(str(library))
    assert found["sass"] + [arch.replace("sm", "compute") for arch in found["ptx"]] == archs
    assert_agreement(found, library, cuda)


@pytest.mark.parametrize("filename", [THORS_TORCH, REAL_WHEELS["13.0"]])
def test_the_default_for_jetpack_7_suits_orin_and_thor_but_not_xavier(tmp_path, filename):
    name, wheel, store = WheelName.parse(filename), real_wheel(filename), Store(tmp_path)
    assert check_gpu_code(name, wheel, "8.7", store) is check_gpu_code(name, wheel, "11.0", store) is None
    with pytest.raises(Refusal, match="no code that this board's GPU, sm_72, can run"):
        check_gpu_code(name, wheel, "7.2", store)


def test_the_modules_name_an_extension_that_imports_but_is_for_another_gpu(tmp_path):
    extension = compile_extension(tmp_path, "kernels", ["sm_90", "compute_90"])
    imports = {"python": sys.executable, "packages": ["kernels"], "compute_capability": "8.7"}
    steps = tasks(
        {"name": "read", "edgeml.jetson.binary_info": {"path": str(extension), "compute_capability": "8.7"}},
        {"name": "import", "edgeml.jetson.import_facts": imports, "environment": {"PYTHONPATH": str(tmp_path)}},
    )
    hosts = {"here": {"ansible_connection": "local", "ansible_python_interpreter": sys.executable}}
    outcome = play(steps, hosts, "--check").succeeded()
    read, found = outcome.result_of("read"), outcome.result_of("import")["ansible_facts"]["jetson_imports"]["kernels"]
    assert (read["sass"], read["ptx"], read["verdict"], read["changed"]) == (["sm_90"], ["sm_90"], "none", False)
    assert (found["status"], found["gpu_archs"], found["gpu_verdict"]) == ("ok", ["sm_90", "compute_90"], "none")

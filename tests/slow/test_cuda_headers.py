"""The recipe's bounds on CUDA, against torch's and NVIDIA's own headers from the package index."""

import zipfile

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.plugin_utils._builds.torch import torch_release
from packaging.version import Version

from simulator import run
from simulator.downloads.cuda_tools import real_wheel
from tests.support.recipes import ORIN

# The runtime's and NVML's release, and then the compiler's.
CUDA = {"12.3": ("12.3.101", "12.3.107", "manylinux1"), "12.4": ("12.4.127", "12.4.131", "manylinux2014")}


def headers_of(filename, folder):
    with zipfile.ZipFile(real_wheel(filename)) as wheel:
        wheel.extractall(folder, [name for name in wheel.namelist() if "/include/" in name and "/ops/" not in name])


def compiles(release, cuda, folder):
    """The header through which torch reaches the driver."""
    runtime, compiler, platform = CUDA[cuda]
    headers_of(f"torch-{release}-cp310-cp310-manylinux_2_28_aarch64.whl", folder)
    for project, version in (("cuda_runtime", runtime), ("nvml_dev", runtime), ("cuda_nvcc", compiler)):
        headers_of(f"nvidia_{project}_cu12-{version}-py3-none-{platform}_x86_64.whl", folder)
    options = [f"-I{path}" for path in (folder / "torch/include", *folder.glob("nvidia/*/include"))]
    options += ["-std=c++17", "-fsyntax-only", "-DC10_CUDA_NO_CMAKE_CONFIGURE_FILE", "-xc++", "-"]
    done = run("g++", *options, input="#include <c10/cuda/driver_api.h>\n", check=False)
    assert done.returncode == 0 or "was not declared" in done.stderr, done.stderr
    return done.returncode == 0


def is_allowed(release, cuda):
    try:
        return torch_release(Version(release), None, ORIN._replace(cuda=cuda), None) == release
    except Refusal:
        return False


@pytest.mark.parametrize("cuda", CUDA)
@pytest.mark.parametrize("release", ["2.9.1", "2.10.0"])
def test_a_release_is_allowed_only_where_its_headers_compile(tmp_path, release, cuda):
    assert is_allowed(release, cuda) == compiles(release, cuda, tmp_path)

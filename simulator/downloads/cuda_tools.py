"""The real nvcc and cuobjdump, and real CUDA wheels, fetched into build/ when first needed. None needs a GPU."""

import re
import tempfile
from pathlib import Path

from simulator import BUILD, run
from simulator.downloads.conda import installed

KERNEL = """
__global__ void twice(float *values) { values[threadIdx.x] *= 2; }
extern "C" int launch(float *values) { twice<<<1, 32>>>(values); return cudaGetLastError(); }
"""
# Only the stable ABI, so that one build imports in any Python 3.
EXTENSION = """
#define Py_LIMITED_API 0x03060000
#include <Python.h>
static PyModuleDef definition = {{PyModuleDef_HEAD_INIT, "{name}"}};
PyMODINIT_FUNC PyInit_{name}(void) {{ return PyModule_Create(&definition); }}
"""
# By the CUDA that built them.
REAL_WHEELS = {
    "10.1": "torchvision-0.5.0-cp36-cp36m-manylinux1_x86_64.whl",
    "11.7": "torchvision-0.14.1-cp38-cp38-manylinux1_x86_64.whl",
    "12.4": "torchvision-0.20.1-cp310-cp310-manylinux1_x86_64.whl",
    "13.0": "torchvision-0.26.0-cp312-cp312-manylinux_2_28_aarch64.whl",
}
THORS_TORCH = "torch-2.11.0-cp312-cp312-manylinux_2_28_aarch64.whl"


def real_wheel(filename):
    """A published wheel, from the package index."""
    path = BUILD / "cuda/wheels" / filename
    if not path.exists():
        project, version, *_, python, abi, platforms = filename.removesuffix(".whl").split("-")
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            release = "3.12" if python == "py3" else python[2:]
            tags = [f"--python-version={release}", f"--abi={abi}", f"--platform={platforms.split('.')[0]}"]
            run(BUILD / "venv/tools/bin/pip", "download", "--no-deps", *tags, f"{project}=={version}", cwd=folder)
            Path(folder, filename).rename(path)
    return path


def toolkit(cuda="12.6"):
    """12.6 compiles for sm_50 to sm_90, which covers every Jetson but Thor; 13.0 for sm_75 and later."""
    return installed(f"cuda/nvcc-{cuda}", [f"cuda-nvcc {cuda}.*", f"cuda-version {cuda}.*"])


def compile_library(target, archs, source=KERNEL, options=(), cuda="12.6"):
    """archs are such as sm_87 for machine code and compute_87 for PTX. The CUDA runtime is linked in."""
    home, target = toolkit(cuda), Path(target)
    target.parent.mkdir(parents=True, exist_ok=True)
    codes = [f"-gencode=arch={arch.replace('sm_', 'compute_')},code={arch}" for arch in archs]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "source.cu").write_text(source)
        compiler = [home / "bin/nvcc", "-ccbin", home / "bin/x86_64-conda-linux-gnu-g++", "-Xcompiler=-fPIC"]
        run(*compiler, "-shared", *codes, *options, "source.cu", "-o", target.absolute(), cwd=folder)
    return target


def compile_extension(folder, name, archs, source=KERNEL, cuda="12.6"):
    """Write folder/name.so, which imports as name, also where there is no GPU."""
    headers = [f"-I{BUILD}/python/3.12/include/python3.12"]
    return compile_library(Path(folder, f"{name}.so"), archs, EXTENSION.format(name=name) + source, headers, cuda)


def cuobjdump(library, cuda="12.6"):
    """The sets of architectures that NVIDIA's own tool lists: machine code, then PTX. 13.0 refuses sm_35."""
    tool = installed(f"cuda/cuobjdump-{cuda}", [f"cuda-cuobjdump {cuda}.*"]) / "bin/cuobjdump"
    done = run(tool, library, check=False)
    assert done.returncode == 0 or "does not contain device code" in done.stderr, done.stderr
    # Its --list-elf is shorter, but drops some of the "a" and "f" variants.
    found = re.findall(r"^Fatbin (elf|ptx) code:\n=+\narch = (\w+)", done.stdout, re.MULTILINE)
    return tuple({arch for kind, arch in found if kind == wanted} for wanted in ("elf", "ptx"))

"""The GPU packages that have no wheel for some boards."""

from dataclasses import replace

from ...module_utils._base.units import GIB
from ...module_utils._base.versions import numbers
from .._catalog.files import File
from .._catalog.rows import Row
from .recipe import BUILD_WHEEL, Command, Platform, Recipe

_SETUPTOOLS = "setuptools<77"


def _torchaudio(plain: Recipe, row: Row, _: Platform) -> Recipe:
    """With SoX or FFmpeg, old tags fetch further sources as they build. Files are then read through soundfile."""
    left_out = ("BUILD_SOX", "USE_FFMPEG", "BUILD_KALDI", "BUILD_CTC_DECODER", "BUILD_CUDA_CTC_DECODER")
    return replace(
        plain,
        variables={"BUILD_VERSION": row.version, "USE_CUDA": "1", "BUILD_RNNT": "1", **dict.fromkeys(left_out, "0")},
        apt=["pkg-config"],
        runtime_apt=["libsndfile1"],
        least_cmake="3.18",
    )


def _pycuda(plain: Recipe, row: Row, _: Platform) -> Recipe:
    """Built against numpy 2 it runs with numpy 1 too, and before that against the oldest that a board may have."""
    return replace(
        plain,
        variables={"LIBRARY_PATH": "{cuda}/lib64/stubs", "CUDA_ROOT": "{cuda}"},
        packages=[_SETUPTOOLS, "oldest-supported-numpy" if numbers(row.version) < (2026,) else "numpy>=2"],
        needs_libraries=["libcuda"],
    )


def _cupy(plain: Recipe, _: Row, platform: Platform) -> Recipe:
    code = f"arch={platform.arch.replace('sm', 'compute')},code={platform.arch}"
    return replace(
        plain,
        variables={"CUPY_NVCC_GENERATE_CODE": code, "CUPY_NUM_BUILD_JOBS": "{jobs}", "CUDA_PATH": "{cuda}"},
        packages=[_SETUPTOOLS, "Cython<3", "fastrlock"],
        duration="about half an hour on a Nano, by owners' reports",
    )


def _torch2trt(plain: Recipe, _: Row, __: Platform) -> Recipe:
    return replace(plain, packages=[_SETUPTOOLS, "packaging"], duration="a minute or so", job_bytes=GIB)


_RECIPES = {"torchaudio": _torchaudio, "pycuda": _pycuda, "cupy": _cupy, "torch2trt": _torch2trt}
IMPORT_TORCH = ("torchaudio", "torch2trt")  # As they are built.


def package_recipe(row: Row, source: File, platform: Platform) -> Recipe:
    plain = Recipe(
        name=row.package.name,
        tag=row.version,
        source=replace(source, variable="jetson_pytorch_wheels"),
        steps=[Command("Compile", BUILD_WHEEL)],
        disk_bytes=1_000_000_000,
        job_bytes=2 * GIB,
        least_memory_bytes=3 * GIB,
        duration="from minutes to an hour",
        needs_files=["setup.py"],
        packages=[_SETUPTOOLS],
        has_gpu_code=row.package.has_gpu_code,
    )
    return _RECIPES[row.package.name](plain, row, platform)

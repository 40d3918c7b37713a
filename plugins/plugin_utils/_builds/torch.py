"""Which PyTorch releases a board can build, and how."""

from typing import NamedTuple

from packaging.version import Version

from ...module_utils._base.errors import Refusal
from ...module_utils._base.versions import leading, numbers
from ...module_utils._formats.edits import Edit
from .._catalog.files import File
from .needs import GB, maths_packages, nvcc_obstacle
from .recipe import BUILD_WHEEL, Command, Platform, Recipe, Sign


class _Series(NamedTuple):
    """Ranges include both ends, and an end such as 11 covers every 11.x."""

    last_patch: int
    python: tuple[str, str]
    cuda: tuple[str, str]
    gcc: str
    cmake: str
    setuptools: str


# Oldest first. _recipe_magma gives later releases a MAGMA that these refuse to compile against.
_SERIES = {
    "1.10": _Series(2, ("3.6", "3.9"), ("10.2", "11.4"), "7", "3.10", "<=59.5.0"),
    "1.11": _Series(0, ("3.7", "3.10"), ("10.2", "11"), "7", "3.13", "<=59.5.0"),
    "1.12": _Series(1, ("3.7", "3.10"), ("10.2", "11"), "7", "3.13", "<70"),
    "1.13": _Series(1, ("3.7", "3.10"), ("10.2", "11"), "7", "3.13", "<70"),
    "2.0": _Series(1, ("3.8", "3.11"), ("11.0", "12.3"), "8", "3.18", "<70"),
    "2.1": _Series(2, ("3.8", "3.11"), ("11.0", "12.3"), "8", "3.18", "<70"),
    "2.2": _Series(2, ("3.8", "3.12"), ("11.0", "12.3"), "9.4", "3.18", "<70"),
    "2.3": _Series(1, ("3.8", "3.12"), ("11.0", "12.4"), "9.4", "3.18", "<80"),
    "2.4": _Series(1, ("3.8", "3.12"), ("11.0", "12"), "9.4", "3.18", "<80"),
    "2.5": _Series(1, ("3.9", "3.13"), ("11.8", "12"), "9.4", "3.18", "<80"),
    "2.6": _Series(0, ("3.9", "3.13"), ("11.8", "12"), "9.4", "3.18", "<80"),
    "2.7": _Series(1, ("3.9", "3.13"), ("11.8", "12"), "9.4", "3.18", "<80"),
    "2.8": _Series(0, ("3.9", "3.13"), ("11.8", "12"), "9.4", "3.27", ">=70.1,<80"),
    "2.9": _Series(1, ("3.10", "3.14"), ("12.0", "13.0"), "9.4", "3.27", ">=70.1,<80"),
    "2.10": _Series(0, ("3.10", "3.14"), ("12.4", "13"), "9.4", "3.27", ">=70.1,<82"),
    "2.11": _Series(0, ("3.10", "3.14"), ("12.4", "13"), "9.4", "3.27", ">=70.1,<82"),
    "2.12": _Series(1, ("3.10", "3.14"), ("12.6", "13"), "9.4", "3.27", ">=70.1,<82"),
}
_RELEASES = [f"{name}.{patch}" for name, series in _SERIES.items() for patch in range(series.last_patch + 1)]

# Nano and TX2 lack the registers for 1024 threads of the heavier kernels.
_FEWER_THREADS = (
    Edit(
        "aten/src/ATen/cuda/CUDAContext.cpp",
        r"^( +)(device_properties\[device_index\] = device_prop;)$",
        r"\1device_prop.maxThreadsPerBlock /= 2;\n\1\2",
        "halves the threads per block that PyTorch reads from the GPU",
    ),
    Edit(
        "aten/src/ATen/cuda/detail/KernelUtils.h",
        r"^(constexpr int CUDA_NUM_THREADS = )1024;",
        r"\g<1>512;",
        "lowers the default threads per block to 512",
    ),
)
_NO_NEON_WITH_OLD_GCC = Edit(
    "aten/src/ATen/cpu/vec/vec256/vec256_float_neon.h",
    r"^#if defined\(__aarch64__\)$",
    r"\g<0> && (defined(__clang__) || __GNUC__ >= 9)",
    "turns off the NEON code that GCC 7 and 8 miscompile",
)
# PyTorch's own build takes any number. The table is that of the extensions which are compiled against it later.
_ORIN_FOR_EXTENSIONS = Edit(
    "torch/utils/cpp_extension.py",
    r"^ +supported_arches = \[",
    r"\g<0>'8.7', ",
    "lets extensions be compiled for Orin",
)

_SETTINGS = {
    "PYTORCH_BUILD_NUMBER": "1",
    "BUILD_TEST": "0",
    "BLAS": "OpenBLAS",
    "USE_CUDA": "1",
    "USE_CUDNN": "1",
    "USE_NCCL": "0",
    "USE_NNPACK": "0",  # Its configure step downloads unpinned sources.
    # What the builder happens to have must not become a need of the other boards. Gloo serves torch.distributed.
    "USE_MPI": "0",
    "USE_NUMA": "0",
    "BUILD_IGNORE_SVE_UNAVAILABLE": "1",  # Or a compiler without SVE stops the configure step.
}
_UP_TO_JETPACK_5 = {"USE_QNNPACK": "0", "USE_PYTORCH_QNNPACK": "0"}
_FROM_JETPACK_6 = {
    "USE_NATIVE_ARCH": "0",
    "USE_FBGEMM": "0",
    "USE_CUDSS": "0",
    "USE_CUSPARSELT": "0",
    "USE_CUFILE": "0",
    "USE_NVSHMEM": "0",
}


def _within(version: str, ends: tuple[str, str]) -> bool:
    least, most = map(numbers, ends)
    return least <= numbers(version) and numbers(version)[: len(most)] <= most


def _obstacle(release: str, platform: Platform, gcc: str | None, compiled: str | None) -> str | None:
    if release not in _RELEASES:
        return "there is no recipe for that release"
    series = _SERIES[leading(release, 2)]
    cuda = (platform.cuda, platform.cuda) if release == compiled else series.cuda  # The board has shown it.
    for name, found, (least, most) in ("Python", platform.python, series.python), ("CUDA", platform.cuda, cuda):
        if not _within(found, (least, most)):
            return f"it needs {name} {least} to {most if '.' in most else f'{most}.x'}, and this board has {found}"
    if problem := nvcc_obstacle(platform):
        return problem
    if gcc and numbers(gcc) < numbers(series.gcc)[: len(numbers(gcc))]:
        return f"it needs GCC {series.gcc} or later, and this board has {gcc}"
    return None


def can_build(wanted: Version, platform: Platform, gcc: str | None) -> bool:
    named = ".".join(map(str, wanted.release))
    return any(f"{each}.".startswith(f"{named}.") and not _obstacle(each, platform, gcc, None) for each in _RELEASES)


def torch_release(
    wanted: Version | None, usual: str | None, platform: Platform, gcc: str | None, compiled: str | None = None
) -> str:
    """The release to build: the wanted one, else the usual one where it can be built, else the newest that can.

    compiled is one that this board already has from a build with this toolkit.
    """
    compiled = compiled and leading(compiled, 3)
    possible = [release for release in _RELEASES if not _obstacle(release, platform, gcc, compiled)]
    if wanted is None and possible:
        return next((each for each in possible if each == leading(usual or "", 3)), possible[-1])
    if wanted is None:
        cause = nvcc_obstacle(platform) or (
            f"none fits Python {platform.python} with CUDA {platform.cuda}{f' and GCC {gcc}' if gcc else ''}"
        )
        raise Refusal(f"No PyTorch release can be built here: {cause}. Turn jetson_pytorch_build off.")
    named = ".".join(map(str, wanted.release))
    release = next((each for each in reversed(_RELEASES) if f"{each}.".startswith(f"{named}.")), named)
    if len(wanted.release) == 1:
        release = next((each for each in reversed(possible) if each.startswith(f"{named}.")), release)
    if obstacle := _obstacle(release, platform, gcc, compiled):
        way_out = f"It can build {', '.join(possible)}." if possible else "It can build no other release either."
        raise Refusal(f"This board cannot build PyTorch {release}: {obstacle}. {way_out}")
    return release


def _summary(option: str, values: str) -> str:
    return rf"^--\s+{option}\s*:\s*(?i:{values})\s*$"


def _signs(with_magma: bool) -> tuple[list[Sign], list[Sign]]:
    """The bad ones and the good ones."""
    bad, good = [], []
    for option, name in ("USE_CUDA", "CUDA"), ("USE_CUDNN", "cuDNN"), ("USE_LAPACK", "LAPACK"):
        bad.append(Sign(_summary(option, "0|off|false|"), f"PyTorch's configure step turned {name} off"))
        good.append(Sign(_summary(option, "1|on|true"), f"PyTorch's configure summary does not show {name} as on"))
    if with_magma:
        off = r"Compiling without MAGMA support|Not compiling with MAGMA"
        bad.append(Sign(off, "PyTorch's configure step turned MAGMA off"))
        good.append(Sign(r"^-- Compiling with MAGMA support", "PyTorch's configure step did not take up MAGMA"))
    return bad, good


def _edits(release: str, platform: Platform) -> list[Edit]:
    edits = list(_FEWER_THREADS) if platform.capability in ("5.3", "6.2") else []
    if numbers(platform.l4t) < (33,):
        edits.append(_NO_NEON_WITH_OLD_GCC)
    if platform.capability == "8.7" and numbers(release) < (2, 1):
        edits.append(_ORIN_FOR_EXTENSIONS)
    return edits


def _variables(release: str, platform: Platform, with_magma: bool) -> dict[str, str]:
    variables = {**_SETTINGS, "PYTORCH_BUILD_VERSION": release, "USE_MAGMA": str(int(with_magma))}
    variables |= _UP_TO_JETPACK_5 if numbers(platform.l4t) < (36,) else _FROM_JETPACK_6
    if numbers(platform.l4t) >= (36,) and numbers(release) >= (2, 5):  # 2.4 would pass its linker script twice.
        variables["USE_PRIORITIZED_TEXT_FOR_LD"] = "1"
    if numbers(platform.cuda) < (11, 6):  # Its kernels do not compile with an older nvcc.
        variables["USE_FLASH_ATTENTION"] = "0"
    if with_magma:
        variables["MAGMA_HOME"] = "{work}/magma"
    return variables


def _packages(release: str, platform: Platform) -> list[str]:
    # From wheel 0.46 on, the bdist_wheel that setup.py imports is gone or needs a recent setuptools.
    tools = [f"setuptools{_SERIES[leading(release, 2)].setuptools}", "wheel<0.46"]
    generators = ["packaging", "pyyaml", "requests", "six", "typing-extensions"]
    if platform.python == "3.6":
        return [*tools, *generators, "dataclasses", "numpy==1.19.4"]  # 1.19.5 dies of an illegal instruction.
    return [*tools, *generators, "numpy<2" if numbers(release) < (2, 3) else "numpy"]


def torch_recipe(release: str, platform: Platform, with_magma: bool) -> Recipe:
    """release is one that torch_release gave."""
    series, tag, is_1_x = _SERIES[leading(release, 2)], f"v{release}", numbers(release) < (2,)
    steps = [Command("Compile PyTorch", BUILD_WHEEL)]
    if leading(release, 2) == "2.7":  # It clones NCCL unless the folder exists, even with USE_NCCL=0.
        steps.insert(0, Command("Keep NCCL from being downloaded", ["mkdir", "-p", "third_party/nccl"]))
    bad_signs, good_signs = _signs(with_magma)
    profiler = [f"cuda-cupti-{platform.cuda.replace('.', '-')}"]
    return Recipe(
        name="torch",
        tag=tag,
        source=File(f"pytorch-{tag}.tar", git="https://github.com/pytorch/pytorch", tag=tag),
        steps=steps,
        disk_bytes=(16 if is_1_x else 32) * GB,
        job_bytes=(2 if is_1_x else 3) * GB,
        least_memory_bytes=(6 if is_1_x else 11) * GB,
        duration=(
            "about 2 hours on a Xavier and a night on a Nano, by owners' reports"
            if is_1_x
            else "6 to 8 hours on an Orin Nano, by an owner's report"
        ),
        # An archive of the tag alone has no submodules.
        needs_files=["setup.py", "CMakeLists.txt", "third_party/pybind11/CMakeLists.txt"],
        edits=_edits(release, platform),
        variables=_variables(release, platform, with_magma),
        bad_signs=bad_signs,
        good_signs=good_signs,
        signs_end=r"^--\s+Private Dependencies\s*:",
        needs_libraries=["libcudnn"],
        apt=["libopenblas-dev"],
        runtime_apt=[*maths_packages(platform), *profiler],
        packages=_packages(release, platform),
        least_cmake=series.cmake,
        least_gcc=series.gcc,
    )

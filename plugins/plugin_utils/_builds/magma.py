"""Which MAGMA fits a board, and how its two libraries are built."""

from ...module_utils._base.errors import Refusal
from ...module_utils._base.versions import numbers
from ...module_utils._formats.edits import Edit
from .._catalog.files import File
from .needs import GB, maths_packages, nvcc_obstacle
from .recipe import Command, Platform, Recipe

# The release archives, which unlike the git tags hold the generated sources of all four precisions.
_SHA256 = {
    "2.6.1": "6cd83808c6e8bc7a44028e05112b3ab4e579bcc73202ed14733f66661127e213",
    "2.9.0": "ff77fd3726b3dfec3bfb55790b06480aa5cc384396c2db35c56fdae4a82c641c",
    "2.10.0": "ea0c57fcb64ac2fd7ffe8f02d8fe18f07055c5b7fba0164f565d1e3a85148fb5",
}

_SMALLER_LU_BLOCKS = Edit(
    "control/get_batched_crossover.cpp",
    r"^(void magma_get_[sdcz]getrf_batched_nbparam\([^{}]*\{[^{}]*\*recnb *= *)32;",
    r"\g<1>16;",
    "keeps batched LU within the GPU's resources",
)
_LU_WITHOUT_SHUFFLE = [
    Edit(
        f"src/{precision}getrf_batched.cpp",
        rf"(return magma_{precision}getrf_batched_smallsq_)shfl\(",
        r"\1noshfl(",
        "avoids the LU kernel that gives wrong results before sm_70",
    )
    for precision in "zcds"
]
_CLOCK_RATE = Edit(
    "interface_cuda/interface.cpp",
    r"\bprop\.clockRate\b",
    "[&] { int khz = 0; cudaDeviceGetAttribute( &khz, cudaDevAttrClockRate, dev ); return khz; }()",
    "reads the GPU's clock rate as CUDA 13 requires",
)
_SPARSE_AS_CXX_17 = Edit(
    "CMakeLists.txt",
    r"(TARGET magma_sparse PROPERTY CUDA_STANDARD )1[14]\b",
    r"\g<1>17",
    "compiles the sparse library as C++17, which CUDA 13.2 requires",
)

# Shared libraries are made only if every one of these has -fPIC, Fortran's too. The Makefile sets no soname.
_MAKE_INC = """\
BACKEND = cuda
GPU_TARGET = {arch}
CUDADIR = $(CUDA_HOME)
CC = gcc
CXX = g++
NVCC = $(CUDADIR)/bin/nvcc
FORT =
COMMON = -O3 -DNDEBUG -DADD_
CFLAGS = $(COMMON) -fPIC -fopenmp -std=c99
CXXFLAGS = $(COMMON) -fPIC -fopenmp -std=c++11
FFLAGS = -fPIC
F90FLAGS = -fPIC
DEVCCFLAGS = $(COMMON) -std=c++11 -Xcompiler -fPIC
NVCCFLAGS = -Xcompiler -fPIC
LDFLAGS = -fPIC -fopenmp -Wl,-soname,$(@F)
INC = -I$(CUDADIR)/include
LIBDIR = -L$(CUDADIR)/lib64
LIB = -lopenblas -lcublas -lcusparse -lcudart -lcudadevrt
"""
_INSTALL = """\
set -e
mkdir -p ../out/lib ../out/include
cp lib/libmagma.so lib/libmagma_sparse.so ../out/lib
cp include/*.h sparse/include/*.h ../out/include
"""
_PROGRAM = """\
#include <magma_v2.h>
#include <magmasparse.h>

int main() {
    magma_d_matrix matrix = {};
    return magma_init() || magma_dmfree(&matrix, nullptr) || magma_finalize();
}
"""
_LINK = Command(
    "Link a program against MAGMA",
    [
        *("{cuda}/bin/nvcc", "-std=c++14", "program.cpp", "-o", "program", "-Iout/include", "-Lout/lib"),
        *("-lmagma_sparse", "-lmagma", "-Xlinker", "-rpath-link={work}/out/lib:{cuda}/lib64"),
    ],
    folder=".",
)
# Its install target wants Fortran modules.
_MAKEFILE_STEPS = [
    Command("Configure MAGMA", ["cp", "-p", "../make.inc", "make.inc"]),
    Command("Compile MAGMA", ["make", "-j{jobs}", "shared", "sparse-shared"]),
    Command("Collect MAGMA's libraries and headers", ["sh", "../install.sh"]),
]


def _cmake_steps(version: str, platform: Platform) -> list[Command]:
    options = {
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_INSTALL_PREFIX": "{work}/out",
        "BUILD_SHARED_LIBS": "ON",
        "MAGMA_ENABLE_CUDA": "ON",
        "USE_FORTRAN": "OFF",
        "BLA_VENDOR": "OpenBLAS",
        "GPU_TARGET": platform.arch,
    }
    if version == "2.6.1":
        options["CUDA_TOOLKIT_ROOT_DIR"] = "{cuda}"
    else:
        options["CMAKE_CUDA_COMPILER"] = "{cuda}/bin/nvcc"
        # GPU_TARGET alone can lose to the default that CMake has cached by the time it is read.
        options["CMAKE_CUDA_ARCHITECTURES"] = platform.arch.removeprefix("sm_")
    if numbers(platform.cuda) >= (13,):
        options["CMAKE_CXX_STANDARD"] = "17"
    defined = [f"-D{name}={value}" for name, value in options.items()]
    return [
        Command("Configure MAGMA", ["cmake", "-S", "source", "-B", "objects", "-G", "Unix Makefiles", *defined], "."),
        Command("Compile MAGMA", ["make", "-C", "objects", "-j{jobs}", "magma", "magma_sparse"], "."),
        # The install target would first compile every test program.
        Command("Collect MAGMA's libraries and headers", ["cmake", "-P", "objects/cmake_install.cmake"], "."),
        Command("Drop the file that names the build's folder", ["rm", "-rf", "out/lib/pkgconfig"], "."),
    ]


def _version_and_edits(platform: Platform, torch_version: str) -> tuple[str, list[Edit]]:
    cuda = numbers(platform.cuda)
    known = (10,) <= cuda < (14,)
    if obstacle := nvcc_obstacle(platform) if known else f"the recipes cover CUDA 10 to 13, not {platform.cuda}":
        raise Refusal(f"MAGMA cannot be built for this board: {obstacle}. Turn jetson_magma_enabled off.")
    if cuda < (11,):
        return "2.6.1", [_SMALLER_LU_BLOCKS, *(_LU_WITHOUT_SHUFFLE if numbers(platform.capability) < (7,) else ())]
    if cuda < (13,):
        return "2.9.0", []
    # PyTorch up to 2.12 stops compiling at a MAGMA whose minor version has two digits.
    return ("2.9.0", [_CLOCK_RATE, _SPARSE_AS_CXX_17]) if numbers(torch_version) < (2, 13) else ("2.10.0", [])


def magma_recipe(platform: Platform, torch_version: str) -> Recipe:
    version, edits = _version_and_edits(platform, torch_version)
    filename = f"magma-{version}.tar.gz"
    files = {"program.cpp": _PROGRAM}
    # Before 2.9, CMakeLists.txt has a fixed list of GPUs, in which Nano and TX2 are the only Jetsons.
    if version == "2.6.1" and platform.arch not in ("sm_53", "sm_62"):
        steps, least_cmake, needs_files = _MAKEFILE_STEPS, None, ["Makefile"]
        files |= {"make.inc": _MAKE_INC.format(arch=platform.arch), "install.sh": _INSTALL}
    else:
        steps, needs_files = _cmake_steps(version, platform), ["CMakeLists.txt"]
        least_cmake = "3.13" if version == "2.6.1" else "3.18"
    return Recipe(
        name="magma",
        tag=f"v{version}",
        source=File(filename, (f"https://icl.utk.edu/projectsfiles/magma/downloads/{filename}",), _SHA256[version]),
        steps=[*steps, _LINK],
        disk_bytes=3 * GB,
        job_bytes=1 * GB,
        least_memory_bytes=2 * GB,
        duration="an hour or more, as an estimate: no time on a Jetson is known",
        needs_files=[*needs_files, "src/sgetrf_batched.cpp"],  # A generated file.
        edits=edits,
        files=files,
        apt=["libopenblas-dev"],
        runtime_apt=maths_packages(platform),
        least_cmake=least_cmake,
    )

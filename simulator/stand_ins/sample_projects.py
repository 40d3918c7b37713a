"""Small projects with the build interface of MAGMA and of PyTorch, for the real CMake, make and nvcc.

They use no cuBLAS and no BLAS, and link the CUDA runtime in, so the results load anywhere.
"""

from simulator import write_tree
from simulator.downloads.cuda_tools import KERNEL
from simulator.stand_ins.sample_wheels import COMPILED_SETUP
from simulator.stand_ins.wheels import TORCH

MAGMA_CMAKE = """\
cmake_minimum_required(VERSION 3.18)
option(USE_FORTRAN "" ON)
if(USE_FORTRAN OR CMAKE_SOURCE_DIR STREQUAL CMAKE_BINARY_DIR)
  message(FATAL_ERROR "This needs USE_FORTRAN=OFF and a build folder of its own")
endif()
set(version @VERSION@)
if(version VERSION_LESS 2.9 AND NOT GPU_TARGET MATCHES "sm_(53|62|70|71|80)")
  message(FATAL_ERROR "GPU_TARGET must contain one or more of Fermi, Kepler, Maxwell, Pascal, Volta, Turing, Ampere")
endif()
if(version VERSION_LESS 2.7)
  set(CMAKE_CUDA_COMPILER ${CUDA_TOOLKIT_ROOT_DIR}/bin/nvcc)
  string(REPLACE "sm_" "" CMAKE_CUDA_ARCHITECTURES "${GPU_TARGET}")
endif()
project(MAGMA CXX CUDA)
configure_file(include/magma_config.h.in include/magma_config.h)
include_directories(${CMAKE_BINARY_DIR}/include include sparse/include ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
file(GLOB sources control/*.cpp interface_cuda/*.cpp src/*.cpp magmablas/*.cu)
add_library(magma ${sources})
add_library(magma_sparse sparse/free.cpp)
set_property(TARGET magma_sparse PROPERTY CUDA_STANDARD 14)
target_link_libraries(magma_sparse magma)
add_executable(testing_zgetrf testing/testing_zgetrf.cpp)
install(TARGETS magma magma_sparse LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
file(GLOB headers include/*.h sparse/include/*.h ${CMAKE_BINARY_DIR}/include/*.h)
install(FILES ${headers} DESTINATION include)
file(WRITE ${CMAKE_BINARY_DIR}/magma.pc "prefix=${CMAKE_INSTALL_PREFIX}")
install(FILES ${CMAKE_BINARY_DIR}/magma.pc DESTINATION lib/pkgconfig)
"""
MAGMA_MAKEFILE = """\
include make.inc
FORT ?= gfortran
DEVCCFLAGS += $(NVCCFLAGS) -gencode arch=$(GPU_TARGET:sm_%=compute_%),code=$(GPU_TARGET)
without_fpic = $(strip $(foreach f,CFLAGS CXXFLAGS FFLAGS F90FLAGS DEVCCFLAGS,$(if $(findstring -fPIC,$($f)),,$f)))
ifneq ($(without_fpic)$(FORT),)
  $(error Shared libraries need -fPIC in all flags, and there is no Fortran compiler)
endif
# Where conda's toolkit keeps what NVIDIA's has in include and lib64.
target = $(wildcard $(CUDADIR)/targets/*-linux)
CPPFLAGS = $(INC) -I$(target)/include -Iinclude -Isparse/include
objects = $(addsuffix .o,$(basename $(wildcard control/*.cpp interface_cuda/*.cpp src/*.cpp magmablas/*.cu)))

all: shared sparse-shared testing/testing_zgetrf.o
install: all
shared: lib/libmagma.so
sparse-shared: lib/libmagma_sparse.so
include/magma_config.h: include/magma_config.h.in make.inc
\tcp $< $@
%.o: %.cpp | include/magma_config.h
\t$(CXX) $(CXXFLAGS) $(CPPFLAGS) -c -o $@ $<
%.o: %.cu
\t$(NVCC) $(DEVCCFLAGS) -c -o $@ $<
lib/libmagma.so: $(objects)
\t$(CXX) $(LDFLAGS) -shared -o $@ $^ $(LIBDIR) -L$(target)/lib -lcudart_static -ldl -lrt
lib/libmagma_sparse.so: sparse/free.o | lib/libmagma.so
\t$(CXX) $(LDFLAGS) -shared -o $@ $^ -Llib -lmagma
"""
MAGMA_HEADER = """\
#include "magma_config.h"
extern "C" int magma_init();
extern "C" int magma_finalize();
"""
MAGMA_INTERFACE = """\
#include <cuda_runtime.h>
#include "magma_v2.h"
int magma_init() { return 0; }
int magma_finalize() { return 0; }
double megahertz(int dev) {
    cudaDeviceProp prop;
    cudaGetDeviceProperties( &prop, dev );
    return prop.clockRate / 1000.;
}
"""
MAGMA_BLOCKS = """\
void magma_get_{0}_batched_nbparam(int n, int *nb, int *recnb)
{{
    *nb    = 128;
    *recnb =  32;
}}
"""
MAGMA_LU = """\
int magma_{0}getrf_batched_smallsq_noshfl( int m ) {{ return m; }}
int magma_{0}getrf_batched_smallsq_shfl( int m ) {{ return -m; }}
int magma_{0}getrf_batched( int m, int arch ) {{
    if (arch >= 700) return magma_{0}getrf_batched_smallsq_noshfl( m );
    return magma_{0}getrf_batched_smallsq_shfl( m );
}}
"""


def magma_project(folder, version="2.9.0"):
    routines = ["spotrf", *(f"{precision}getrf" for precision in "zcds")]
    free = 'extern "C" int magma_dmfree(magma_d_matrix *matrix, void *queue)'
    files = {
        "CMakeLists.txt": MAGMA_CMAKE.replace("@VERSION@", version),
        "Makefile": MAGMA_MAKEFILE,
        "lib/README": "The Makefile puts the libraries here.\n",
        "include/magma_config.h.in": "#define MAGMA_HAVE_CUDA\n",
        "include/magma.h": MAGMA_HEADER,
        "include/magma_v2.h": MAGMA_HEADER,
        "control/get_batched_crossover.cpp": "".join(map(MAGMA_BLOCKS.format, routines)),
        "interface_cuda/interface.cpp": MAGMA_INTERFACE,
        "magmablas/twice.cu": KERNEL,
        **{f"src/{precision}getrf_batched.cpp": MAGMA_LU.format(precision) for precision in "zcds"},
        "sparse/include/magmasparse.h": f"struct magma_d_matrix {{ int rows; }};\n{free};\n",
        "sparse/free.cpp": f'#include "magma_v2.h"\n#include "magmasparse.h"\n{free} {{ return magma_init(); }}\n',
        "testing/testing_zgetrf.cpp": "#error The test programs must not be compiled.\n",
    }
    return write_tree(folder, files)


TORCH_SETUP = (
    COMPILED_SETUP
    + """\
import os, shutil, subprocess

version = os.environ.get("PYTORCH_BUILD_VERSION", "2.5.0a0+gitunknown")
if not os.path.exists("build/build.ninja"):
    options = [f"-D{name}={value}" for name, value in os.environ.items() if name.startswith(("USE_", "BUILD_"))]
    subprocess.check_call(["cmake", "-GNinja", "-S.", "-Bbuild", *options])
subprocess.check_call(["cmake", "--build", "build", "--", "-j", os.environ["MAX_JOBS"]])
os.makedirs("torch/lib", exist_ok=True)
shutil.copy("build/libtorch_cuda.so", "torch/lib")
release = subprocess.check_output(["nvcc", "--version"]).decode().split("release ")[1].split(",")[0]
with open("torch/version.py", "w") as file:
    file.write(f"__version__ = {version!r}\\ncuda = {release!r}\\n")


contents = {"packages": ["torch"], "package_data": {"torch": ["lib/*.so"]}}
setup(name="torch", version=version, **contents)
"""
)
TORCH_CMAKE = """\
cmake_minimum_required(VERSION 3.18)
project(Torch CXX)
option(USE_CUDA "" ON)
option(USE_CUDNN "" ON)
option(USE_MAGMA "" ON)
if(NOT @FINDS_CUDA@)
  set(USE_CUDA OFF)
endif()
find_library(CUDNN libcudnn.so.9 HINTS $ENV{CUDNN_LIB_DIR})
if(NOT CUDNN)
  set(USE_CUDNN OFF)
endif()
if(USE_MAGMA)
  find_library(MAGMA magma HINTS $ENV{MAGMA_HOME} PATH_SUFFIXES lib)
endif()
if(USE_CUDA AND MAGMA)
  message(STATUS "Compiling with MAGMA support")
else()
  message(STATUS "MAGMA not found. Compiling without MAGMA support")
endif()

message(STATUS "******** Summary ********")
message(STATUS "  USE_LAPACK            : 1")
message(STATUS "  USE_CUDA              : ${USE_CUDA}")
if(USE_CUDA)
  message(STATUS "    USE_CUDNN           : ${USE_CUDNN}")
endif()
message(STATUS "  Public Dependencies  : ")
message(STATUS "  Private Dependencies : ")

if(NOT USE_CUDA OR NOT USE_CUDNN)
  add_custom_target(hours_of_compiling ALL COMMAND ${CMAKE_COMMAND} -E sleep 3600)
  return()
endif()
string(REPLACE "." "" CMAKE_CUDA_ARCHITECTURES "$ENV{TORCH_CUDA_ARCH_LIST}")
set(CMAKE_CUDA_COMPILER $ENV{CUDA_HOME}/bin/nvcc)
enable_language(CUDA)
set(CMAKE_SKIP_RPATH ON)
add_library(torch_cuda SHARED aten/src/ATen/native/cuda/Twice.cu aten/src/ATen/cuda/CUDAContext.cpp)
target_link_libraries(torch_cuda -Wl,--no-as-needed ${CUDNN})
if(MAGMA)
  target_sources(torch_cuda PRIVATE aten/src/ATen/native/cuda/LinearAlgebra.cpp)
  target_include_directories(torch_cuda PRIVATE $ENV{MAGMA_HOME}/include)
  target_link_libraries(torch_cuda ${MAGMA})
endif()
"""
TORCH_CONTEXT = """\
#include "detail/KernelUtils.h"
#include "../cpu/vec/vec256/vec256_float_neon.h"
struct Properties { int maxThreadsPerBlock; } device_properties[1];
extern "C" int default_threads() { return CUDA_NUM_THREADS; }
extern "C" int most_threads(int device_index) {
  Properties device_prop = {1024};
  device_properties[device_index] = device_prop;
  return device_properties[device_index].maxThreadsPerBlock;
}
"""
TORCH_LOADER = 'import os\nctypes.CDLL(os.path.join(os.path.dirname(__file__), "lib", "libtorch_cuda.so"))\n'


def torch_project(folder, cuda=True):
    """Without CUDA or cuDNN it says so in its summary and then takes an hour, as the real one takes several."""
    files = {
        "setup.py": TORCH_SETUP,
        "CMakeLists.txt": TORCH_CMAKE.replace("@FINDS_CUDA@", str(cuda).upper()),
        "third_party/pybind11/CMakeLists.txt": "# A submodule.\n",
        "torch/__init__.py": TORCH.format(needs=[]) + TORCH_LOADER,
        "torch/utils/cpp_extension.py": "def arches():\n    supported_arches = ['8.6']\n    return supported_arches\n",
        "aten/src/ATen/cuda/CUDAContext.cpp": TORCH_CONTEXT,
        "aten/src/ATen/cuda/detail/KernelUtils.h": "constexpr int CUDA_NUM_THREADS = 1024;\n",
        "aten/src/ATen/cpu/vec/vec256/vec256_float_neon.h": "#if defined(__aarch64__)\nstruct Neon {};\n#endif\n",
        "aten/src/ATen/native/cuda/Twice.cu": KERNEL,
        "aten/src/ATen/native/cuda/LinearAlgebra.cpp": "#include <magma_v2.h>\nint start() { return magma_init(); }\n",
    }
    return write_tree(folder, files)

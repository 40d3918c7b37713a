"""The recipes' steps with the real CMake, make and nvcc on the sample projects, and their edits on real source."""

import ast
import os
import re
import subprocess
import sys
import tarfile
import zipfile

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._formats.binaries import binary_info
from ansible_collections.edgeml.jetson.plugins.plugin_utils._builds.magma import magma_recipe
from ansible_collections.edgeml.jetson.plugins.plugin_utils._builds.torch import torch_recipe

from simulator import BUILD, run, write_tree
from simulator.downloads.conda import TOOLS, installed
from simulator.downloads.cuda_tools import toolkit
from simulator.downloads.debian_sources import source_archive
from simulator.stand_ins.debs import shared_library
from simulator.stand_ins.sample_projects import magma_project, torch_project
from tests.support.recipes import NANO, ORIN, ORIN_5, THOR, XAVIER_4, stopped_because


def build_tools():
    return installed("cuda/cmake", ["cmake 3.31.*", "ninja"]) / "bin"


def prepare(recipe, work):
    assert [name for name in recipe.needs_files if not (work / "source" / name).exists()] == []
    for edit in recipe.edits:
        path = work / "source" / edit.file
        path.write_text(edit.applied_to(path.read_text()))
    write_tree(work, recipe.files)


def run_steps(recipe, platform, work, cuda="12.6", steps=None, **variables):
    home = toolkit(cuda)
    places = {"work": work, "cuda": home, "jobs": 2}
    environment = {
        "PATH": f"{work}/venv/bin:{build_tools()}:{home}/bin:/usr/bin:/bin",
        "CUDA_HOME": str(home),
        "TORCH_CUDA_ARCH_LIST": platform.capability,
        "MAX_JOBS": "2",
        **{name: value.format(**places) for name, value in recipe.variables.items()},
        **variables,
    }
    return "".join(
        run(*(word.format(**places) for word in step.argv), cwd=work / step.folder, env=environment).stdout
        for step in steps or recipe.steps
    )


def build_magma(work, platform, cuda="12.6"):
    recipe = magma_recipe(platform, "2.9.1")
    magma_project(work / "source", recipe.tag[1:])
    prepare(recipe, work)
    run_steps(recipe, platform, work, cuda)
    return recipe


def object_times(work):
    return {path: path.stat().st_mtime_ns for path in work.rglob("*.o")}


@pytest.mark.parametrize(("platform", "cuda"), [(NANO, "12.6"), (XAVIER_4, "12.6"), (THOR, "13.0")])
def test_magma_leaves_two_libraries_for_the_gpu_and_resumes(tmp_path, platform, cuda):
    recipe, out = build_magma(tmp_path, platform, cuda), tmp_path / "out"
    assert binary_info(str(out / "lib/libmagma.so"))["sass"] == [platform.arch]
    assert "soname: [libmagma.so]" in run("readelf", "-d", out / "lib/libmagma.so").stdout
    assert {path.name.split(".")[0] for path in (out / "lib").iterdir()} == {"libmagma", "libmagma_sparse"}
    assert {"magma.h", "magma_v2.h", "magma_config.h", "magmasparse.h"} == set(os.listdir(out / "include"))

    compiled = object_times(tmp_path)
    run_steps(recipe, platform, tmp_path, cuda)
    assert compiled
    assert object_times(tmp_path) == compiled

    (out / "lib/libmagma_sparse.so").unlink()
    write_tree(out, {"lib/libmagma_sparse.so": shared_library("libmagma_sparse.so")})
    with pytest.raises(RuntimeError, match=r"undefined reference to .magma_dmfree"):
        run_steps(recipe, platform, tmp_path, cuda, recipe.steps[-1:])


def test_old_cmake_lists_reject_xavier(tmp_path):
    source = magma_project(tmp_path / "source", "2.6.1")
    with pytest.raises(RuntimeError, match="GPU_TARGET must contain"):
        run(build_tools() / "cmake", source, "-DUSE_FORTRAN=OFF", "-DGPU_TARGET=sm_72", cwd=tmp_path)


def prepare_torch(recipe, work, python, cuda=True):
    torch_project(work / "source", cuda)
    prepare(recipe, work)
    write_tree(work, {"cudnn/libcudnn.so.9": shared_library("libcudnn.so.9")})
    run(BUILD / f"python/{python}/bin/python3", "-m", "venv", work / "venv")
    if python == "3.6":
        run(work / "venv/bin/pip", "install", "pip==21.3.1")
        run(work / "venv/bin/pip", "install", *recipe.packages)
    else:
        run(TOOLS / "uv", "pip", "install", "--python", work / "venv/bin/python", *recipe.packages)


@pytest.mark.parametrize(
    ("release", "platform", "with_magma"), [("2.5.0", ORIN._replace(python="3.12"), True), ("1.10.0", NANO, False)]
)
def test_torch_leaves_one_wheel_for_the_gpu(tmp_path, release, platform, with_magma):
    if with_magma:
        build_magma(tmp_path / "first", platform)
        (tmp_path / "first/out").rename(tmp_path / "magma")
    recipe = torch_recipe(release, platform, with_magma)
    prepare_torch(recipe, tmp_path, platform.python)
    log = run_steps(recipe, platform, tmp_path, CUDNN_LIB_DIR=f"{tmp_path}/cudnn")
    assert stopped_because(recipe, log) is None
    compiled = object_times(tmp_path / "source")
    run_steps(recipe, platform, tmp_path)
    assert object_times(tmp_path / "source") == compiled

    (wheel,) = (tmp_path / "out").iterdir()
    assert wheel.name.startswith(f"torch-{release}-cp{platform.python.replace('.', '')}-")
    found = binary_info(str(wheel))
    assert found["sass"] == [platform.arch]
    assert "libcudnn.so.9" in found["needed"]
    assert ("libmagma.so" in found["needed"]) == with_magma
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    script = "import ctypes, torch; c = ctypes.CDLL('torch/lib/libtorch_cuda.so')\n"
    script += "print(torch.version.cuda, c.default_threads(), c.most_threads(0))"
    libraries = {"LD_LIBRARY_PATH": f"{tmp_path}/cudnn:{tmp_path}/magma/lib"}
    printed = run(sys.executable, "-c", script, cwd=tmp_path / "site", env=libraries).stdout
    assert printed == ("12.6 512 512\n" if platform is NANO else "12.6 1024 1024\n")


def test_a_configure_step_without_cuda_is_seen(tmp_path):
    source = torch_project(tmp_path / "source", cuda=False)
    log = run(build_tools() / "cmake", source, cwd=tmp_path).stdout
    assert stopped_because(torch_recipe("2.5.0", ORIN, False), log) == "PyTorch's configure step turned CUDA off"


def real_files(suite, names):
    found = {}
    with tarfile.open(source_archive("pytorch", suite), "r|*") as archive:
        for member in archive:
            if (name := member.name.partition("/")[2]) in names:
                found[name] = archive.extractfile(member).read().decode()
    assert set(found) == set(names)
    return found


def test_the_edits_do_their_work_in_debians_pytorch_1_13():
    edits = [*torch_recipe("1.13.1", NANO, False).edits, *torch_recipe("1.13.1", ORIN_5, False).edits]
    real = real_files("bookworm", [edit.file for edit in edits])
    context, kernels, neon, extensions = (edit.applied_to(real[edit.file]) for edit in edits)
    assert [len(re.findall(edit.pattern, real[edit.file], re.MULTILINE)) for edit in edits] == [1, 1, 1, 1]
    assert re.search(r"cudaGetDeviceProperties.*\n.*maxThreadsPerBlock /= 2;\n.*= device_prop;", context)
    assert "CUDA_NUM_THREADS = 512;" in kernels

    def arches(text):
        return ast.literal_eval(re.search(r"supported_arches = (\[[^]]*])", text)[1])

    assert set(arches(extensions)) - set(arches(real[edits[3].file])) == {"8.7"}
    for gcc, has_neon in (7, False), (8, False), (9, True):
        preprocessor = ["cpp", "-xc++", "-undef", "-D__aarch64__", f"-D__GNUC__={gcc}"]
        code = subprocess.check_output(preprocessor, input=re.sub(r"(?m)^#include.*", "", neon), text=True)
        assert ("float32x4_t" in code) == has_neon


@pytest.mark.parametrize(("suite", "release"), [("bookworm", "1.13.1"), ("trixie", "2.6.0")])
def test_the_signs_read_the_summary_that_debians_pytorch_prints(tmp_path, suite, release):
    write_tree(tmp_path, real := real_files(suite, ["cmake/Summary.cmake", "cmake/Dependencies.cmake"]))
    (magma,) = re.findall(r'message\(STATUS "Compiling with MAGMA.*', real["cmake/Dependencies.cmake"])
    script = f"""
        macro(get_target_property)
        endmacro()
        macro(get_directory_property)
        endmacro()
        include(cmake/Summary.cmake)
        {magma}
        caffe2_print_configuration_summary()
    """
    write_tree(tmp_path, {"print.cmake": script})

    def verdict(**changes):
        options = {"USE_CUDA": "1", "USE_CUDNN": "ON", "USE_LAPACK": "1", **changes}
        defined = [f"-D{name}={value}" for name, value in options.items()]
        log = run(build_tools() / "cmake", *defined, "-P", "print.cmake", cwd=tmp_path).stdout
        return stopped_because(torch_recipe(release, ORIN_5, True), log)

    assert verdict() is None
    assert "turned CUDA off" in verdict(USE_CUDA="OFF")
    assert "turned cuDNN off" in verdict(USE_CUDNN="OFF")
    assert "turned LAPACK off" in verdict(USE_LAPACK="")

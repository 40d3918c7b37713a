"""Stand-ins for the NVIDIA and Ubuntu-only packages, and the apt repository that serves them."""

import json
import tempfile
from functools import cache
from pathlib import Path

from simulator import run, write_tree

LIBRARIES = ("libcufft.so.10", "libcurand.so.10", "libcusolver.so.11", "libcusparse.so.11", "libnvToolsExt.so.1")
# Like OpenCV's own loader, it imports "cv2" a second time to reach the native module.
CV2_LOADER = """\
import importlib, os, sys
if hasattr(sys, "OpenCV_LOADER"):
    raise ImportError("cv2 loaded itself again")
sys.OpenCV_LOADER = True
package = sys.modules.pop("cv2")
sys.path.insert(1, os.path.join(os.path.dirname(__file__), "native"))
__version__ = importlib.import_module("cv2").__version__
del sys.path[1], sys.OpenCV_LOADER
sys.modules["cv2"] = package
"""


@cache
def shared_library(soname):
    with tempfile.TemporaryDirectory() as folder:
        target = Path(folder, soname)
        run("gcc", "-shared", "-nostdlib", "-fPIC", f"-Wl,-soname,{soname}", "-xc", "-", "-o", target, input="int x;")
        return target.read_bytes()


def build_deb(folder, name, version, files=None, depends="", postinst=None):
    control = f"Package: {name}\nVersion: {version}\nArchitecture: all\nMaintainer: tests\nInstalled-Size: 64\n"
    control += f"Depends: {depends}\n" if depends else ""
    tree = {**(files or {}), "DEBIAN/control": control + "Description: stand-in\n"}
    if postinst:
        tree["DEBIAN/postinst"] = f"#!/bin/sh\nset -e\n{postinst}\n"
    target = Path(folder, f"{name}_{version}_all.deb")
    with tempfile.TemporaryDirectory() as root:
        write_tree(root, tree).chmod(0o755)
        run("dpkg-deb", "--root-owner-group", "-Znone", "--build", root, target)
    return target


def index_repository(folder):
    Path(folder, "Packages").write_text(run("dpkg-scanpackages", "--multiversion", ".", cwd=folder).stdout)


def _toolkit(folder, version, cudart):
    home = f"/usr/local/cuda-{version}"
    files = {
        f"{home}/bin/nvcc": f"#!/bin/sh\necho 'Cuda compilation tools, release {version}'\n",
        f"{home}/version.json": json.dumps({"cuda": {"version": f"{version}.0"}}),
        f"{home}/lib64": Path("targets/aarch64-linux/lib"),
        **{f"{home}/targets/aarch64-linux/lib/{soname}": shared_library(soname) for soname in (cudart, *LIBRARIES)},
    }
    link = f"update-alternatives --install /usr/local/cuda cuda {home} {version.replace('.', '')}"
    build_deb(folder, f"cuda-toolkit-{version.replace('.', '-')}", f"{version}.0-1", files, postinst=link)


def build_repository(folder, model):
    """Fill the folder with everything that this board's vendor sources would offer."""
    major, revision = model.l4t.split(".", 1)
    release = f"# R{major} (release), REVISION: {revision}, GCID: 1, BOARD: generic, EABI: aarch64, DATE: unknown\n"
    build_deb(folder, "nvidia-l4t-core", f"{model.l4t}-1", {"/etc/nv_tegra_release": release})
    links = {f"/usr/bin/{name}": Path(f"/opt/python/bin/{name}") for name in ("python3", f"python{model.python}")}
    build_deb(folder, "python3", f"1:{model.python}", links)

    library = f"/opt/python/lib/python{model.python}"
    for package, module in (("python3-distutils", "distutils"), ("python3-venv", "venv")):
        restore = f"[ ! -e /opt/python/withheld/{module} ] || cp -a /opt/python/withheld/{module} {library}/"
        build_deb(folder, package, f"1:{model.python}", postinst=restore)
    opencv = "4.5.4" if int(major) < 36 else "4.8.0"
    cv2 = {"__init__.py": CV2_LOADER, "native/cv2.py": f"__version__ = '{opencv}'\n"}
    build_deb(folder, "libopencv-python", opencv, {f"{library}/site-packages/cv2/{n}": c for n, c in cv2.items()})

    for version, cudart in (("10.2", "10.2"), ("11.4", "11.0"), ("12.2", "12"), ("12.6", "12"), ("12.9", "12")):
        _toolkit(folder, version, f"libcudart.so.{cudart}")
    compat = {"/usr/local/cuda-12.9/compat/libcuda.so.1": shared_library("libcuda.so.1")}
    build_deb(folder, "cuda-compat-12-9", "1-1", compat)
    for package, version in (("libcudnn8", "8.6.0.166-1"), ("libcudnn9-cuda-12", "9.3.0.75-1")):
        soname = f"libcudnn.so.{version[0]}"
        build_deb(folder, package, version, {f"/usr/lib/{soname}": shared_library(soname)}, postinst="ldconfig")
    build_deb(folder, "libnvinfer8", "8.5.2-1")
    build_deb(folder, "libopenblas-base", "0.3.8", depends="libopenblas0")
    index_repository(folder)

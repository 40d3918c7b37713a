"""Source of a small package with a CUDA kernel, which stands in for torchvision or for an extension."""

from simulator import write_tree
from simulator.downloads.cuda_tools import KERNEL

GATE = "/var/tmp/gate"
COMPILED_SETUP = """\
import functools, setuptools
from setuptools.command.install import install


class Compiled(setuptools.Distribution):
    def has_ext_modules(self):
        return True


class Install(install):  # Python 3.6 would put the package under purelib/ in the wheel.
    def finalize_options(self):
        super().finalize_options()
        self.install_lib = self.install_platlib


setup = functools.partial(setuptools.setup, distclass=Compiled, cmdclass={"install": Install})
"""
SETUP = """\
import os, shutil, subprocess, sys
import torch

name, version = {name!r}, os.environ.get("BUILD_VERSION", "1.0")
assert os.environ["FORCE_CUDA"] == "1" and bool(shutil.which("ffmpeg")) <= (name != "torchvision")
options = [word for word in sys.argv if word.startswith("--with-")]
sys.argv = [word for word in sys.argv if word not in options]
arch = {arch!r} or "sm_" + os.environ["TORCH_CUDA_ARCH_LIST"].replace(".", "")
subprocess.check_call(["make", "-j" + os.environ["MAX_JOBS"], "ARCH=" + arch, name + "/_C.so"])
with open(name + "/__init__.py", "w") as file:
    built = dict(torch=torch.__version__, options=options, flavour=os.environ.get("FLAVOUR"))
    file.write("import ctypes, os\\nctypes.CDLL(os.path.dirname(__file__) + '/_C.so')\\nbuilt = " + repr(built))
    file.write("\\n__version__ = " + repr(version))


setup(
    name=name, version=version, packages=[name], package_data={{name: ["*.so"]}},
    install_requires=["torch", "six"],
)
"""
# A test steers a build by what it puts in the gate, a script on the builder that runs after the kernel is compiled.
MAKEFILE = """\
{name}/_C.so: kernel.o gate first.o second.o
\tnvcc -arch=$(ARCH) -shared -o $@ kernel.o -Xlinker --no-as-needed -ljpeg -lpng
kernel.o: kernel.cu
\tnvcc -gencode arch=$(ARCH:sm_%=compute_%),code=$(ARCH) -Xcompiler -fPIC -c $< -o $@
gate: kernel.o
\t@echo "[1/2] The kernel is compiled"; [ ! -e {gate} ] || sh {gate}
first.o second.o: | gate
\tg++ -c table.cpp -o $@
"""


def sample_source(folder, name="torchvision", arch=None):
    """With arch, it ignores TORCH_CUDA_ARCH_LIST."""
    files = {
        "setup.py": COMPILED_SETUP + SETUP.format(name=name, arch=arch),
        "Makefile": MAKEFILE.format(name=name, gate=GATE),
        "kernel.cu": KERNEL,
        "table.cpp": "int table[] = {1};\n",
        f"{name}/__init__.py": "",
    }
    return write_tree(folder, files)


def vision_from_source(entry, folder, version="0.18.0"):
    """The variables that give a board the entry's torch, and a torchvision from the sample source."""
    source = {"name": "torchvision", "version": version, "path": str(sample_source(folder))}
    return {
        "jetson_pytorch_wheels": [{**entry, "torchvision": {"tag": f"v{version}"}}],
        "jetson_build_sources": [source],
    }

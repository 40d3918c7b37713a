"""Environments with a real torch and torchvision, each made in build/ the first time it is asked for."""

import fcntl
import hashlib
import sys

from tests.boards import BUILD, run

TOOLS = BUILD / "venv/tools/bin"
MKL = "mkl ==2022.2.1 h84fe81f_16997"  # The next build is a bzip2 file that takes over a minute to unpack.
# For each name, what comes from conda-forge and what then comes from PyPI, whose torches are all CUDA builds.
ENVIRONMENTS = {
    "1.13-cpu": (["python ==3.8.20", "pytorch ==1.13.1 cpu*", "torchvision ==0.14.1 cpu*", "numpy ==1.24.4", MKL], []),
    "1.4": (["python ==3.6.15"], ["torch==1.4.0", "torchvision==0.5.0", "numpy==1.19.5", "pillow==8.4.0"]),
    "1.13": (["python ==3.8.20"], ["torch==1.13.1", "torchvision==0.14.1", "numpy==1.24.4", "pillow==10.4.0"]),
    "newest": (["python ==3.12.12"], ["torch==2.14.1", "torchvision==0.29.1"]),
}
CONDA_INSTALL = """
import asyncio, shutil, sys, rattler
async def install(folder, *specs):
    records = await rattler.solve(["conda-forge"], specs, virtual_packages=rattler.VirtualPackage.detect())
    shutil.rmtree(folder, ignore_errors=True)
    await rattler.install(records, target_prefix=folder, execute_link_scripts=False, show_progress=False)
asyncio.run(install(*sys.argv[1:]))
"""


def torch_python(name="1.13-cpu"):
    """The interpreter of an environment. The default is the quickest to install.

    Tests share these, so they change them only through PYTHONPATH.
    """
    conda, pypi = ENVIRONMENTS[name]
    folder = BUILD.resolve() / "torch" / name
    python = folder / "bin/python3"
    ready = folder / f".ready-{hashlib.sha256(repr((conda, pypi)).encode()).hexdigest()[:12]}"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with open(folder.parent / f"{name}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not ready.exists():
            run(TOOLS / "python", "-c", CONDA_INSTALL, folder, *conda)
            if pypi:
                run(TOOLS / "uv", "pip", "install", "--quiet", "--python", python, *pypi)
            # The checks write no bytecode, and would compile torch anew in every process.
            run(python, "-c", "import torch, torchvision", env={})
            ready.touch()
    return str(python)


if __name__ == "__main__":
    print(torch_python(*sys.argv[1:]))

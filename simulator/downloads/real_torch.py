"""Environments with a real torch and torchvision, each made in build/ the first time it is asked for."""

from simulator.downloads.conda import installed

MKL = "mkl ==2022.2.1 h84fe81f_16997"  # The next build is a bzip2 file that takes over a minute to unpack.
# For each name, what comes from conda-forge and what then comes from PyPI, whose torches are all CUDA builds.
ENVIRONMENTS = {
    "1.13-cpu": (["python ==3.8.20", "pytorch ==1.13.1 cpu*", "torchvision ==0.14.1 cpu*", "numpy ==1.24.4", MKL], []),
    "1.13-cpu-3.10": (["python ==3.10.18", "pytorch ==1.13.1 cpu*", "torchvision ==0.14.1 cpu*", MKL], []),
    "1.4": (["python ==3.6.15"], ["torch==1.4.0", "torchvision==0.5.0", "numpy==1.19.5", "pillow==8.4.0"]),
    "1.13": (["python ==3.8.20"], ["torch==1.13.1", "torchvision==0.14.1", "numpy==1.24.4", "pillow==10.4.0"]),
    "newest": (["python ==3.12.12"], ["torch==2.14.1", "torchvision==0.29.1"]),
}


def torch_python(name="1.13-cpu"):
    """The interpreter of an environment. The default is the quickest to install.

    Tests share these, so they change them only through PYTHONPATH.
    """
    # The checks write no bytecode, and would compile torch anew in every process.
    first_import = ("bin/python3", "-c", "import torch, torchvision")
    return str(installed(f"torch/{name}", *ENVIRONMENTS[name], then=first_import) / "bin/python3")

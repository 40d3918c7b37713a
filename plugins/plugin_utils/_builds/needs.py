"""What both PyTorch and MAGMA need of a board."""

from ...module_utils._base.versions import numbers
from .recipe import Platform

GB = 10**9
_FIRST_CUDA = {"8.7": "11.4", "11.0": "13.0"}


def nvcc_obstacle(platform: Platform) -> str | None:
    """Why the toolkit cannot compile for the GPU."""
    cuda, first = numbers(platform.cuda), _FIRST_CUDA.get(platform.capability, "0")
    if cuda < numbers(first):
        return f"its GPU, {platform.arch}, needs CUDA {first} or later, and this board has {platform.cuda}"
    if cuda >= (13,) and numbers(platform.capability) < (7, 5):
        return f"CUDA {platform.cuda} no longer compiles for its GPU, {platform.arch}"
    return None


def maths_packages(platform: Platform) -> list[str]:
    """OpenBLAS and OpenMP, to run with."""
    return ["libopenblas-base" if numbers(platform.l4t) < (36,) else "libopenblas0", "libgomp1"]

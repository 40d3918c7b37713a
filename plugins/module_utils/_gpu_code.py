"""Whether torch and torchvision were built with CUDA."""

import re
from typing import IO, Callable, Optional, Sequence

_MARKERS = (b".nv_fatbin", b"libcudart")
TORCHVISION_OPERATORS = "torchvision/_C*.so"


def _mentions_cuda(library: IO[bytes]) -> bool:
    overlap = b""
    for chunk in iter(lambda: library.read(1 << 20), b""):
        if any(marker in overlap + chunk for marker in _MARKERS):
            return True
        overlap = chunk[-16:]
    return False


def are_cpu_only(operators: Sequence[str], open_binary: Callable[[str], IO[bytes]]) -> bool:
    """A torchvision with no compiled operators at all is not held to be CPU-only."""
    for name in operators:
        with open_binary(name) as library:
            if _mentions_cuda(library):
                return False
    return bool(operators)


def torch_cuda_release(version_file: str) -> Optional[str]:
    """From the text of torch/version.py; None for a CPU-only build."""
    found = re.search(r"^cuda\b[^=\n]*=\s*['\"](\d+\.\d+)", version_file, re.MULTILINE)
    return found.group(1) if found else None

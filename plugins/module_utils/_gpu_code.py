"""Whether a compiled library was built with CUDA."""

import re
from typing import IO, Optional

_MARKERS = (b".nv_fatbin", b"libcudart")
TORCHVISION_OPERATORS = "torchvision/_C*.so"


def mentions_cuda(library: IO[bytes]) -> bool:
    overlap = b""
    for chunk in iter(lambda: library.read(1 << 20), b""):
        if any(marker in overlap + chunk for marker in _MARKERS):
            return True
        overlap = chunk[-16:]
    return False


def torch_cuda_release(version_file: str) -> Optional[str]:
    """From the text of torch/version.py; None for a CPU-only build."""
    found = re.search(r"^cuda\b[^=\n]*=\s*['\"](\d+\.\d+)", version_file, re.MULTILINE)
    return found.group(1) if found else None

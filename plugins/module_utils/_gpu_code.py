"""Whether a compiled library was built with CUDA."""

from typing import IO

_MARKERS = (b".nv_fatbin", b"libcudart")
TORCHVISION_OPERATORS = "torchvision/_C*.so"


def mentions_cuda(library: IO[bytes]) -> bool:
    overlap = b""
    for chunk in iter(lambda: library.read(1 << 20), b""):
        if any(marker in overlap + chunk for marker in _MARKERS):
            return True
        overlap = chunk[-16:]
    return False

"""What helps with a GPU allocation that fails, and what tells its causes apart."""

import contextlib
import glob
import os
import stat
import sys
from typing import Any, Dict, Iterator, List

_LEAST_BYTES = 256 << 10
_CUDA_FILES = ("/usr/local/cuda-*", "/usr/lib/*-linux-gnu/libcudnn*")


def _installed_files(torch_file: str) -> Iterator[str]:
    is_venv = sys.prefix != sys.base_prefix
    places = [os.path.dirname(os.path.dirname(torch_file)), *([os.path.join(sys.prefix, "jetson")] if is_venv else [])]
    for place in [*places, *(path for pattern in _CUDA_FILES for path in glob.glob(pattern))]:
        yield place
        for folder, _, names in os.walk(place):
            yield from (os.path.join(folder, name) for name in names)


def release_page_cache(facts: Dict[str, Any]) -> None:
    """An install leaves its files in the page cache, and NvMap may fail rather than reclaim that.

    Pages that a program has mapped stay, and so does the cache of all other files.
    """
    for path in _installed_files(facts["path"]) if facts["path"] else ():
        with contextlib.suppress(OSError):
            found = os.lstat(path)
            if stat.S_ISREG(found.st_mode) and found.st_size >= _LEAST_BYTES:
                with open(path, "rb", buffering=0) as file:
                    os.fdatasync(file.fileno())  # Only what is on disk can be dropped.
                    os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def cuda_packages_from_pip() -> List[str]:
    patterns = [os.path.join(glob.escape(folder), "nvidia_cu*.dist-info") for folder in sys.path]
    names = {os.path.basename(path).partition("-")[0] for pattern in patterns for path in glob.glob(pattern)}
    return sorted(name.replace("_", "-") for name in names if name.startswith(("nvidia_cublas", "nvidia_cuda_")))

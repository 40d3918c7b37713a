"""The CUDA toolkits on a board, and the libraries that go with them."""

import posixpath
import re
from typing import Dict, List, NamedTuple, Optional, Sequence

from .._base.root import Root
from .._base.versions import leading, numbers
from .hardware import first_known

DEFAULT_LINK = "/usr/local/cuda"
LIBRARY_FOLDERS = ("/usr/lib/*-linux-gnu", "/usr/lib", "/usr/lib64")  # Ubuntu's, Yocto's, and Yocto's with multilib.


class Toolkit(NamedTuple):
    version: str
    home: str
    nvcc: bool
    library_folder: str
    compat_folder: Optional[str]


class Library(NamedTuple):
    name: str
    packages: str
    headers: str
    macros: Sequence[str]
    file: str


CUDNN = Library(
    "cuDNN", r"libcudnn\d+(-cuda-\d+)?", "cudnn*.h", ("CUDNN_MAJOR", "CUDNN_MINOR", "CUDNN_PATCHLEVEL"), "libcudnn.so"
)
TENSORRT = Library(
    "TensorRT",
    r"libnvinfer\d+|tensorrt",
    "NvInfer*.h",
    ("NV_TENSORRT_MAJOR", "NV_TENSORRT_MINOR", "NV_TENSORRT_PATCH"),
    "libnvinfer.so",
)


def _search(pattern: str, text: str) -> Optional[str]:
    found = re.search(pattern, text)
    return found.group(1) if found else None


def _toolkit_version(root: Root, home: str, runtimes: Sequence[str], warnings: List[str]) -> Optional[str]:
    # The files disagree on the third number even on a healthy board.
    short = r"(\d{1,3}\.\d{1,3})"
    header = _search(r"#define\s+CUDA_VERSION\s+(\d{4,5})\b", root.text(f"{home}/include/cuda.h"))
    readings = [
        ("its name", _search(rf"cuda-{short}$", home)),
        ("version.json", _search(rf'"cuda"\s*:\s*{{[^}}]*"version"\s*:\s*"{short}', root.text(f"{home}/version.json"))),
        ("version.txt", _search(rf"CUDA Version\s+{short}", root.text(f"{home}/version.txt"))),
        ("cuda.h", f"{int(header) // 1000}.{int(header) % 1000 // 10}" if header else None),
    ]
    version = first_known(f"The CUDA in {home}", readings, warnings)
    return version or _search(rf"libcudart\.so\.{short}\.\d+", " ".join(runtimes))


def find_toolkits(root: Root, warnings: List[str]) -> List[Toolkit]:
    """Oldest first. A folder counts only if it holds the compiler or the runtime."""
    toolkits: Dict[str, Toolkit] = {}
    folders = root.glob(DEFAULT_LINK) + root.glob(f"{DEFAULT_LINK}-*")
    for home in sorted({root.resolve(folder) or folder for folder in folders}, reverse=True):
        runtimes = [
            path
            for folder in ("lib64", "targets/*/lib", "lib")
            for path in root.glob(f"{home}/{folder}/libcudart.so*")
            if root.is_file(path)
        ]
        nvcc = root.is_file(f"{home}/bin/nvcc")
        if not (nvcc or runtimes):
            warnings.append(f"{home} has neither nvcc nor libcudart, so it does not count as a CUDA toolkit.")
            continue
        version = _toolkit_version(root, home, runtimes, warnings)
        if version is None:
            warnings.append(f"The version of the CUDA toolkit in {home} cannot be read.")
            continue
        library_folder = posixpath.dirname(runtimes[0]) if runtimes else f"{home}/lib64"
        compat_folder = f"{home}/compat" if root.glob(f"{home}/compat/libcuda.so*") else None
        toolkits.setdefault(version, Toolkit(version, home, nvcc, library_folder, compat_folder))
    return sorted(toolkits.values(), key=lambda toolkit: numbers(toolkit.version))


def default_toolkit(root: Root, toolkits: Sequence[Toolkit]) -> Optional[Toolkit]:
    linked = [toolkit for toolkit in toolkits if toolkit.home == root.resolve(DEFAULT_LINK)]
    return next(reversed(linked or toolkits), None)


def toolkit_named(version: Optional[str]) -> Optional[Toolkit]:
    return next((toolkit for toolkit in find_toolkits(Root(), []) if toolkit.version == version), None)


def _newest(versions: Sequence[str]) -> Optional[str]:
    return max((leading(version, 3) for version in versions if len(numbers(version)) >= 3), key=numbers, default=None)


def _header_version(text: str, macros: Sequence[str]) -> str:
    defined = dict(re.findall(r"^[ \t]*#[ \t]*define[ \t]+(\w+)[ \t]+(\w+)", text, re.MULTILINE))
    values = [defined.get(macro, "") for macro in macros]
    return ".".join(defined.get(value, value) for value in values)  # TensorRT defines one macro by another.


def library_version(root: Root, packages: Dict[str, str], library: Library, warnings: List[str]) -> Optional[str]:
    packaged = [version for package, version in packages.items() if re.fullmatch(library.packages, package)]
    headers = root.glob(f"/usr/include/{library.headers}") + root.glob(f"/usr/include/*-linux-gnu/{library.headers}")
    files = [path for folder in LIBRARY_FOLDERS for path in root.glob(f"{folder}/{library.file}.*")]
    readings = [
        ("dpkg", _newest(packaged)),
        ("its headers", _newest([_header_version(root.text(path), library.macros) for path in headers])),
        ("its library", _newest([path.split(".so.")[-1] for path in files])),
    ]
    return first_known(library.name, readings, warnings)

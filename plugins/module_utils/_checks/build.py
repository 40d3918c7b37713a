"""Checks of what torch was built with, and of whether it reaches the GPU."""

import contextlib
import ctypes
import glob
import os
import re
from typing import Any, Dict, Optional

from .tools import EXACT, Bench, Verdict, error_text

OPENBLAS_NAN = "cpu-nan-openblas-0-3-8"
MAGMA_UNUSED = "magma-installed-torch-not-rebuilt"
MAGMA_FOLDERS = ("/usr/local/magma/lib", "/usr/local/lib", "/usr/lib", "/usr/lib/aarch64-linux-gnu")


def _openblas(torch: Any) -> Dict[str, Optional[str]]:
    """Search as the loader does for torch. The process's memory map would also show numpy's private copy."""
    for scope in (None, getattr(getattr(torch, "_C", None), "__file__", None)):
        with contextlib.suppress(AttributeError, OSError):
            library = ctypes.CDLL(scope)
            library.openblas_get_config.restype = library.openblas_get_corename.restype = ctypes.c_char_p
            version = re.match(r"OpenBLAS (\d+\.\d+\.\d+)", library.openblas_get_config().decode())
            core = library.openblas_get_corename().decode().lower()
            return {"openblas": version.group(1) if version else None, "openblas_core": core}
    return {}


def openblas_is_faulty(facts: Dict[str, Any]) -> bool:
    return facts["openblas"] in ("0.3.8", "0.3.9") and facts["openblas_core"] in ("armv8", "cortexa53")


def _magma(built_in: Optional[bool]) -> Dict[str, Optional[str]]:
    home = os.environ.get("MAGMA_HOME")
    folders = [f"{home}/lib" if home else "", *os.environ.get("LD_LIBRARY_PATH", "").split(":"), *MAGMA_FOLDERS]
    patterns = [os.path.join(glob.escape(folder), "libmagma.*") for folder in folders if folder]
    library = next((path for each in patterns for path in sorted(glob.glob(each)) if os.path.isfile(path)), None)
    state = None if built_in is None else "built_in" if built_in else "unused" if library else "absent"
    return {"magma": state, "magma_library": library}


def import_torch(bench: Bench) -> None:
    """Computes nothing, since the NaN probe must be the first arithmetic of its process."""
    torch, facts = bench.torch, bench.facts
    if facts["version"]:
        return
    facts.update(path=torch.__file__, version=str(torch.__version__), cuda=torch.version.cuda, **_openblas(torch))
    # Older releases know their MAGMA only once the GPU has started, and say False until then.
    facts.update(_magma(getattr(getattr(torch, "_C", None), "_has_magma", None) if facts["cuda"] else False))
    with contextlib.suppress(AttributeError):
        facts["gpu_archs"] = torch._C._cuda_getArchFlags().split()


def _cudnn_version(torch: Any) -> Optional[str]:
    try:
        number = int(torch.backends.cudnn.version())
    except Exception:  # It is None without cuDNN. A faulty cuDNN is for the convolutions to report.
        return None
    major, rest = divmod(number, 10000 if number >= 90000 else 1000)
    return f"{major}.{rest // 100}.{rest % 100}"


def _require_gpu(bench: Bench) -> None:
    if bench.torch.cuda.is_available():
        return
    reason = "torch finds no GPU" if bench.facts["cuda"] else "this torch was built without CUDA"
    try:
        bench.torch.cuda.init()  # Only this says why.
    except Exception as error:
        reason += f": {error_text(error)}"
    raise Verdict("skipped", reason)


def start_gpu(bench: Bench) -> None:
    torch, facts = bench.torch, bench.facts
    facts["cudnn"] = _cudnn_version(torch)
    _require_gpu(bench)
    torch.cuda.init()
    major, minor = torch.cuda.get_device_capability(0)
    facts.update(gpu=torch.cuda.get_device_name(0), gpu_arch=f"sm_{major}{minor}", **_magma(torch.cuda.has_magma))
    if facts["gpu_archs"] is None:
        facts["gpu_archs"] = re.findall(r"code=((?:sm|compute)_\w+)", torch.__config__.show()) or None

    # A copy alone works even where torch has no code for the GPU.
    bench.compare("a sum", bench.tensor([1, 2, 3]) + bench.tensor([10, 20, 30]), [11, 22, 33], EXACT)

    if facts["gpu_archs"] and facts["gpu_arch"] not in [arch.rstrip("af") for arch in facts["gpu_archs"]]:
        reason = f"A kernel ran on this {facts['gpu_arch']} GPU, but torch lists only {', '.join(facts['gpu_archs'])}"
        raise Verdict("warning", reason, "orin-unsupported-warning-but-runs" if (major, minor) == (8, 7) else None)


def openblas(bench: Bench) -> None:
    facts = bench.facts
    if facts["openblas_core"] is None:
        raise Verdict("skipped", "torch loads no OpenBLAS library")
    if openblas_is_faulty(facts):
        reason = f"OpenBLAS {facts['openblas']} with its {facts['openblas_core']} kernels returns NaN now and then"
        raise Verdict("warning", reason, OPENBLAS_NAN)


def magma(bench: Bench) -> None:
    state, library = bench.facts["magma"], bench.facts["magma_library"]
    if state is None:
        raise Verdict("skipped", "this torch tells whether it has MAGMA only once the GPU has started")
    if state == "unused":
        raise Verdict("warning", f"MAGMA is on disk, at {library}, but torch was not built with it", MAGMA_UNUSED)
    if state == "absent":
        raise Verdict("skipped", "torch was built without MAGMA; linalg_gpu shows whether that matters")

"""Whether the GPU part of any wheel suits a board."""

import re
from typing import Any, NamedTuple

from ...module_utils._base.errors import Refusal
from ...module_utils._base.versions import leading
from ...module_utils._facts.detect import Facts
from ...module_utils._facts.l4t import stock_of
from ...module_utils._formats.binaries import binary_info
from ...module_utils._formats.distributions import wheel_identity
from ...module_utils._formats.gpu_code import GpuCode, parse_capability
from ...module_utils._model.gpu_packages import GpuPackage, asked_by
from ...module_utils._model.plan import Plan
from .inspection import READER_VERSION
from .store import Store

# The numbers in the names of CUDA's other libraries are not CUDA's.
_CUDA, _CUDNN = re.compile(r"lib(?:cudart|cublas|cublasLt|nvrtc)\.so\.(\d+)"), re.compile(r"libcudnn\.so\.(\d+)")


class Gpu(NamedTuple):
    """A board, once its plan is carried out."""

    capability: str | None
    l4t: str
    cuda: set[str]  # Major numbers.
    cudnn: set[str]
    torch_brings_cuda: bool


def gpu_of(plan: Plan, facts: Facts) -> Gpu:
    stock, runtime = stock_of(facts["l4t"]), plan.pytorch.runtime
    cudas = [*facts["cuda"]["toolkits"], plan.cuda.version, stock.cuda if stock and runtime.cuda == "bundled" else None]
    cudnns = [runtime.cudnn, facts["cudnn"] or (stock.cudnn if stock else None)]
    cuda, cudnn = ({leading(each, 1) for each in versions if each} for versions in (cudas, cudnns))
    return Gpu(
        plan.capability if runtime.cuda != "none" else None, facts["l4t"] or "", cuda, cudnn, runtime.cuda == "bundled"
    )


def _reading(sha256: str, store: Store) -> dict[str, Any]:
    def read() -> dict[str, Any]:
        found = binary_info(str(store.path_of(sha256)))
        needed = [name for name in found["needed"] if _CUDA.match(name) or _CUDNN.match(name)]
        return {"sass": found["sass"], "ptx": found["ptx"], "unknown": found["unknown"][:1], "needed": needed}

    return dict(store.remembered("wheels", [READER_VERSION, sha256], read))


def _lacking(needed: list[str], pattern: re.Pattern[str], title: str, present: set[str]) -> str | None:
    """A wheel may carry parts for several releases, of which one will do."""
    majors = {found[1] for name in needed if (found := pattern.match(name))}
    has = f"has {title} {' and '.join(sorted(present))}" if present else "has none"
    return (
        f"it needs {title} {' or '.join(sorted(majors))}, and this board {has}"
        if majors and not majors & present
        else None
    )


def _faults(reading: dict[str, Any], package: GpuPackage | None, gpu: Gpu, capability: int) -> list[str | None]:
    code, needed = GpuCode(reading["sass"], reading["ptx"], reading["unknown"]), reading["needed"]
    verdict, uses_torchs = code.verdict(capability), gpu.torch_brings_cuda and not (package and package.uses_toolkit)
    return [
        f"it has no code for this GPU, sm_{capability}, only for {', '.join(code.archs())}" * (verdict == "none"),
        "it is a CPU-only build" * bool(verdict == "no_gpu_code" and package and package.has_gpu_code),
        None if uses_torchs else _lacking(needed, _CUDA, "CUDA", gpu.cuda),
        None if uses_torchs or (package and not package.uses_cudnn) else _lacking(needed, _CUDNN, "cuDNN", gpu.cudnn),
    ]


def check_gpu_part(filename: str, sha256: str, gpu: Gpu, store: Store) -> str | None:
    """Refuses one of the GPU packages, and returns a warning for any other, whose GPU part may be optional."""
    name = wheel_identity(filename)[0]
    package = asked_by(name)
    if not gpu.capability or name == "triton" or name.startswith(("nvidia-", "cuda-")):  # They serve every GPU.
        return None
    reading, capability = _reading(sha256, store), parse_capability(gpu.capability)
    faults = "; ".join(filter(None, _faults(reading, package, gpu, capability)))
    if faults and package:
        raise Refusal(
            f"{filename} cannot run on this board's GPU: {faults}. Ask for {package.name} by its name alone, or give a "
            "build for this JetPack in jetson_pytorch_wheels."
        )
    code = GpuCode(reading["sass"], reading["ptx"], [])
    if not faults and code.only_seems_to_fit(capability, gpu.l4t):
        faults = f"it was built for {', '.join(code.archs())}, which sm_{capability} may not run on this L4T"
    return f"The GPU part of {filename} may not work: {faults}." if faults else None

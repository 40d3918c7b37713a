"""Whether a torch that is already in the environment is a working CUDA build for this board."""

import re

from ...module_utils._base.versions import numbers
from ...module_utils._checks.import_results import ImportStatus
from ...module_utils._facts.detect import Facts
from ...module_utils._facts.l4t import stock_of
from ...module_utils._formats.gpu_code import from_archs, parse_capability
from ...module_utils._process.probe_answers import TorchTrial

_LOADER_TROUBLE = re.compile(r"shared object|undefined symbol|static TLS|GLIBCXX|not found in|killed by SIG")
_GPU_BUSY = re.compile(r"out of memory|ALLOC_FAILED|busy or unavailable|NVML_SUCCESS", re.IGNORECASE)


def _looks_right(torch: TorchTrial, facts: Facts) -> bool:
    stock, capability = stock_of(facts["l4t"]), facts["gpu"]["compute_capability"]
    supported = [numbers(version)[0] for version in [*facts["cuda"]["toolkits"], *([stock.cuda] if stock else [])]]
    if supported and numbers(torch["cuda"] or "")[:1] > (max(supported),):
        return False
    return not capability or from_archs(torch.get("gpu_archs") or []).verdict(parse_capability(capability)) != "none"


def torch_works(torch: TorchTrial, facts: Facts) -> bool:
    """Where the GPU is out of reach for reasons that are not torch's, the build is judged by what it contains."""
    if not torch["imports"] or not torch.get("cuda"):
        return False
    if torch["result"] == "passed":
        return True
    no_gpu = torch["result"] == "unavailable" and facts["gpu"]["source"] != "driver"
    return bool(no_gpu or _GPU_BUSY.search(torch["reason"] or "")) and _looks_right(torch, facts)


def may_need_its_owners_shell(torch: TorchTrial) -> bool:
    """Owners cure these with LD_LIBRARY_PATH, LD_PRELOAD or OPENBLAS_CORETYPE, which a run under sudo does not have."""
    return bool(not torch["imports"] and torch["built_with_cuda"] and _LOADER_TROUBLE.search(torch["reason"] or ""))


def torchvision_works(vision: ImportStatus) -> bool:
    return bool(vision["status"] == "ok" and not vision["cpu_only"])

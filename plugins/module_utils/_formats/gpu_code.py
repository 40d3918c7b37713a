"""Whether a package was built with CUDA, and whether a given GPU can run its code."""

import re
from typing import Iterable, List, NamedTuple, Optional, Tuple

from .._base.errors import Refusal
from .._base.versions import numbers

TORCHVISION_OPERATORS = "torchvision/_C*.so"
# CUDA 12.8 and 12.9 call Thor sm_101, and CUDA 13 calls it sm_110.
_RENUMBERED = {101: 110}
# By the table in torch 2.13's torch/cuda/__init__.py, these run no machine code of their major number but their own.
_TEGRA_ONLY = (53, 62, 72, 87)
_FIRST_L4T_WITH_COMMON_CODE = 39


def _parts(arch: str) -> Tuple[int, str]:
    """(90, "a") for sm_90a."""
    return int(arch[3:].rstrip("af")), arch[3:].lstrip("0123456789")


def in_order(archs: Iterable[str]) -> List[str]:
    return sorted(set(archs), key=_parts)


def parse_capability(text: str) -> int:
    """87 for 8.7, 87 or sm_87."""
    found = re.fullmatch(r"(?:sm_?|compute_)?([1-9][0-9]?)\.?([0-9])", text.strip().lower())
    if not found or int("".join(found.groups())) < 20:
        raise Refusal(f"{text[:40]!r} is not a compute capability. Write it as 8.7, 11.0 or sm_87.")
    return int("".join(found.groups()))


def _may_run(arch: str, capability: int, is_ptx: bool) -> bool:
    """Machine code runs on later GPUs of its own major number, and PTX on any later GPU.

    An "a" variant is for its one GPU, and an "f" variant stays within its major number even as PTX.
    """
    number, variant = _parts(arch)
    if capability in (number, _RENUMBERED.get(number)):
        return True
    if variant == "a" or number > capability:
        return False
    return number // 10 == capability // 10 or (is_ptx and not variant)


class GpuCode(NamedTuple):
    sass: List[str]
    ptx: List[str]
    unknown: List[str]  # Each file that could not be read, with the reason.

    def archs(self) -> List[str]:
        """As torch.cuda.get_arch_list() writes them: sm_87 for machine code and compute_87 for PTX."""
        return [*self.sass, *(arch.replace("sm_", "compute_") for arch in self.ptx)]

    def verdict(self, capability: int) -> str:
        """exact, unproven or none; no_gpu_code; or unknown, where an unread file might hold what the others lack."""
        if any(_parts(arch)[0] == capability for arch in self.sass):
            return "exact"
        if any(_may_run(arch, capability, arch in self.ptx) for arch in [*self.sass, *self.ptx]):
            return "unproven"
        if self.unknown:
            return "unknown"
        return "none" if self.sass or self.ptx else "no_gpu_code"

    def only_seems_to_fit(self, capability: int, l4t: str) -> bool:
        """Whether it relies on a desktop GPU's machine code, such as sm_70 on sm_72, where Tegra does not run that."""
        if capability not in _TEGRA_ONLY or numbers(l4t) >= (_FIRST_L4T_WITH_COMMON_CODE,):
            return False
        return self.verdict(capability) == "unproven" and not any(_may_run(arch, capability, True) for arch in self.ptx)


def from_archs(archs: Iterable[str]) -> GpuCode:
    """The reverse of GpuCode.archs."""
    found = re.findall(r"\b(sm|compute)_([0-9]{2,3}[af]?)\b", " ".join(archs))
    sass, ptx = (in_order(f"sm_{arch}" for kind, arch in found if kind == wanted) for wanted in ("sm", "compute"))
    return GpuCode(sass, ptx, [])


def torch_cuda_release(version_file: str) -> Optional[str]:
    """From the text of torch/version.py; None for a CPU-only build."""
    found = re.search(r"^cuda\b[^=\n]*=\s*['\"](\d+\.\d+)", version_file, re.MULTILINE)
    return found.group(1) if found else None

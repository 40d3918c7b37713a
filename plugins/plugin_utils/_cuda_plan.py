"""Which toolkit a board uses, and what apt must add for it."""

from collections.abc import Mapping
from typing import Any

from ..module_utils._errors import Refusal
from ..module_utils._l4t import stock_of
from ..module_utils._versions import leading, numbers

# What Jetson builds of torch link against, and vendors' slim images leave out, by package.
_LIBRARIES = {"cuda-libraries": {"libcudart", "libcufft", "libcurand", "libcusparse"}, "cuda-nvtx": {"libnvToolsExt"}}


def toolkit_package(version: str) -> str:
    return f"cuda-toolkit-{version.replace('.', '-')}"


def cudnn_headers_package(major: str, cuda: str) -> str:
    return _cudnn_package(major, cuda).replace(major, f"{major}-dev", 1)


def _cudnn_package(major: str, cuda: str) -> str:
    return f"libcudnn{major}" if int(major) < 9 else f"libcudnn{major}-cuda-{leading(cuda, 1)}"


def plan_cuda(
    need: str | None, cudnn: str | None, asked: str | None, facts: Mapping[str, Any], toolkits: Mapping[str, Any]
) -> dict[str, Any]:
    """need is what torch was built for: a release, "bundled", "none", or None where no torch is planned."""
    stock, default = stock_of(facts["l4t"]), facts["cuda"]["version"]
    linked = need if need and numbers(need) else None
    if linked and asked and leading(asked, 1) != leading(linked, 1):
        raise Refusal(
            f"jetson_cuda_version is {asked}, but this torch needs CUDA {linked}. Leave jetson_cuda_version unset, or "
            "choose a torch that was built for it."
        )
    version = asked or linked or default
    if need is None and stock and not asked and (stock.cuda in toolkits or not default):
        version = stock.cuda
    plan: dict[str, Any] = {"version": version, "compat": False, "apt": [], "optional_apt": []}
    if version is None:
        return plan

    suffix = version.replace(".", "-")
    if version not in toolkits:
        plan["apt"].append(toolkit_package(version))
    elif linked:
        lacking = [name for name, libraries in _LIBRARIES.items() if libraries - set(toolkits[version]["libraries"])]
        plan["optional_apt"] += [f"{name}-{suffix}" for name in lacking]
    # The driver comes with L4T. A newer toolkit brings one of its own, which a new major release cannot do without.
    if stock and numbers(version) > numbers(stock.cuda):
        plan["compat"] = True
        if (linked or asked) and not toolkits.get(version, {}).get("compat"):
            essential = linked and leading(version, 1) != leading(stock.cuda, 1)
            plan["apt" if essential else "optional_apt"].append(f"cuda-compat-{suffix}")
    if linked and cudnn and leading(facts["cudnn"] or "", 1) != cudnn:
        plan["apt"].append(_cudnn_package(cudnn, version))
    elif (linked or need is None) and stock and not facts["cudnn"]:
        plan["optional_apt"].append(_cudnn_package(stock.cudnn, version))
    return plan

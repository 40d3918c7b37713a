"""Which toolkit a board uses, and what apt must add for it."""

from collections.abc import Mapping
from typing import Any

from ...module_utils._base.errors import Refusal
from ...module_utils._base.versions import leading, numbers
from ...module_utils._facts.l4t import stock_of

# What Jetson builds of torch link against, and vendors' slim images leave out, by package.
_LIBRARIES = {"cuda-libraries": {"libcudart", "libcufft", "libcurand", "libcusparse"}, "cuda-nvtx": {"libnvToolsExt"}}


def toolkit_package(version: str) -> str:
    return f"cuda-toolkit-{version.replace('.', '-')}"


def _runtime_packages(version: str, toolkit: Mapping[str, Any]) -> list[str]:
    """Those that the toolkit lacks. A whole one has CUPTI, though not always beside its other libraries."""
    lacking = [name for name, libraries in _LIBRARIES.items() if libraries - set(toolkit["libraries"])]
    if (lacking or not toolkit.get("nvcc", True)) and "libcupti" not in toolkit["libraries"]:
        lacking.append("cuda-cupti")
    return [f"{name}-{version.replace('.', '-')}" for name in lacking]


def with_runtime_alone(plan: Mapping[str, Any]) -> dict[str, Any] | None:
    """The board's plan without the toolkit's compilers and tools. None where it installs none, or needs them."""
    cuda = plan["cuda"]
    toolkit = toolkit_package(cuda["version"] or "")
    is_needed = plan["builds"] or toolkit in [*plan["apt"], *plan["build_apt"]] or not numbers(plan["recipe"]["cuda"])
    if is_needed or toolkit not in cuda["apt"]:
        return None
    libraries, *others = _runtime_packages(cuda["version"], {"libraries": []})
    apt = [libraries if name == toolkit else name for name in cuda["apt"]]
    optional = [*others, *cuda["optional_apt"]]
    return {**plan, "cuda": {**cuda, "apt": apt, "optional_apt": optional, "is_runtime_alone": True}}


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
        plan["optional_apt"] += _runtime_packages(version, toolkits[version])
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

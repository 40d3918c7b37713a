"""Functions that run_probe sends, as source, to another Python. Each imports what it needs itself."""

from typing import TYPE_CHECKING, Dict, List

if TYPE_CHECKING:
    from .probe_answers import (
        DriverCapability,
        InterpreterTraits,
        OperatorProblem,
        PythonVersion,
        PythonView,
        RequirementsMet,
        SystemPackages,
        TorchTrial,
    )


def python_version() -> "PythonVersion":
    import platform
    import sys

    return {"version": platform.python_version(), "venv": sys.prefix if sys.prefix != sys.base_prefix else None}


def python_view() -> "PythonView":
    """Where it finds packages, and the values that a requirement's marker can ask for."""
    import os
    import platform
    import sys

    version = platform.python_version()
    markers = {
        "implementation_name": sys.implementation.name,
        "implementation_version": version,
        "os_name": os.name,
        "platform_machine": platform.machine(),
        "platform_python_implementation": platform.python_implementation(),
        "platform_release": platform.release(),
        "platform_system": platform.system(),
        "platform_version": platform.version(),
        "python_full_version": version,
        "python_version": ".".join(version.split(".")[:2]),
        "sys_platform": sys.platform,
    }
    venv = sys.prefix if sys.prefix != sys.base_prefix else None
    return {"version": version, "venv": venv, "path": sys.path, "markers": markers}


def file_access(paths: "List[str]") -> "Dict[str, bool]":
    import os

    return {path: os.access(path, os.R_OK | os.W_OK) for path in paths}


def interpreter() -> "InterpreterTraits":
    import importlib.util
    import os
    import platform
    import sys
    import sysconfig

    def has_distutils() -> bool:
        """The file first, since asking for the module can import all of setuptools."""
        try:
            is_there = os.path.exists(os.path.join(os.path.dirname(os.__file__), "distutils", "core.py"))
            return is_there or importlib.util.find_spec("distutils.core") is not None
        except ImportError:
            return False

    return {
        "version": platform.python_version(),
        "glibc": (os.confstr("CS_GNU_LIBC_VERSION") or "").split(" ")[-1],
        "has_venv": importlib.util.find_spec("venv") is not None,
        "has_headers": os.path.exists(os.path.join(sysconfig.get_config_var("INCLUDEPY"), "Python.h")),
        # pip relies on distutils until Python 3.10, and Ubuntu packages it apart.
        "lacks_distutils": sys.version_info[:2] < (3, 10) and not has_distutils(),
    }


def requirements_met(requirements: "List[str]", constraints: "List[str]") -> "RequirementsMet":
    """Several times quicker than starting pip. Only a yes counts: after a no or an error, pip itself is asked."""
    import importlib

    resources = importlib.import_module("pip._vendor.pkg_resources")
    present = resources.working_set
    present.resolve(resources.parse_requirements(requirements))
    versions = {key.replace(".", "-"): found.version for key, found in present.by_key.items()}
    bounds = [(each, versions.get(each.key.replace(".", "-"))) for each in resources.parse_requirements(constraints)]
    return {"are_met": all(version is None or version in bound for bound, version in bounds)}


def system_packages(names: "List[str]") -> "SystemPackages":
    """What the board's own Python has. Nothing is imported, since an import can crash."""
    import importlib.util
    import os
    import site
    import sys

    torch = importlib.util.find_spec("torch")
    sys.path[:] = [entry for entry in sys.path if entry != site.getusersitepackages()]
    cv2 = importlib.util.find_spec("cv2")
    path = cv2.origin if cv2 and cv2.has_location else None
    folder = os.path.dirname(os.path.dirname(path) if path.endswith("__init__.py") else path) if path else None
    present = [name for name in names if getattr(importlib.util.find_spec(name), "has_location", False)]
    return {"has_torch": bool(torch and torch.has_location), "cv2_folder": folder, "present": present}


def system_versions(names: "List[str]") -> "Dict[str, str]":
    import importlib
    import site
    import sys

    sys.path[:] = [entry for entry in sys.path if entry != site.getusersitepackages()]
    versions = {}
    for name in names:
        try:
            versions[name] = str(importlib.import_module(name).__version__)
        except Exception:
            continue
    return versions


def driver_capability() -> "DriverCapability":
    import ctypes

    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return {}
    device, major, minor = ctypes.c_int(), ctypes.c_int(), ctypes.c_int()
    major_attribute, minor_attribute = 75, 76
    failed = (
        driver.cuInit(0)
        or driver.cuDeviceGet(ctypes.byref(device), 0)
        or driver.cuDeviceGetAttribute(ctypes.byref(major), major_attribute, device)
        or driver.cuDeviceGetAttribute(ctypes.byref(minor), minor_attribute, device)
    )
    return {} if failed else {"capability": f"{major.value}.{minor.value}"}


def torchvision_operators() -> "OperatorProblem":
    """A torchvision that was built for another torch may import, and fail only when an operator is called."""
    import importlib
    import re

    try:
        torch = importlib.import_module("torch")
    except Exception:
        return {"problem": None}  # No fault of torchvision's.

    def nms_on(device: str) -> None:
        operators = getattr(importlib.import_module("torchvision"), "ops", None)
        if operators:
            boxes, scores = torch.tensor([[0.0, 0.0, 1.0, 1.0]] * 2), torch.tensor([1.0, 0.5])
            if device == "cuda":
                operators.nms(boxes.to(device), scores.to(device), 0.5).cpu()  # The copy waits for the kernel.
            else:
                operators.nms(boxes, scores, 0.5)

    def torch_runs_on_gpu() -> bool:
        try:
            return bool(torch.cuda.is_available() and (torch.tensor([1.0], device="cuda") + 1).cpu().tolist() == [2.0])
        except Exception:
            return False

    try:
        nms_on("cpu")
        if torch_runs_on_gpu():
            nms_on("cuda")
    except Exception as error:
        is_busy = re.search(r"out of memory|ALLOC_FAILED|busy or unavailable|NVML_SUCCESS", str(error))
        return {"problem": None if is_busy else f"{type(error).__name__}: {error}"[:300]}
    return {"problem": None}


def torch_product(device: str) -> "TorchTrial":
    """Multiply two matrices on a device. An addition would not reach cuBLAS."""
    import contextlib
    import importlib

    try:
        torch = importlib.import_module("torch")
        found: TorchTrial = {"imports": True, "version": str(torch.__version__)}
    except Exception as error:
        return {"imports": False, "result": "failed", "reason": f"{type(error).__name__}: {error}"[:4000]}
    with contextlib.suppress(Exception):
        found["cuda"] = torch.version.cuda
        found["gpu_archs"] = torch._C._cuda_getArchFlags().split()
    try:
        if device == "cuda" and not torch.cuda.is_available():
            reason = "torch finds no GPU" if found.get("cuda") else "this torch was built without CUDA"
            return {**found, "result": "unavailable", "reason": reason}
        left = torch.tensor([[1.0, 2.0], [3.0, 4.0]], device=device)
        product = (left @ left).cpu().tolist()
    except Exception as error:
        return {**found, "result": "failed", "reason": f"{type(error).__name__}: {error}"[:4000]}
    if product != [[7.0, 10.0], [15.0, 22.0]]:
        return {**found, "result": "failed", "reason": f"a matrix product gave {product}, not [[7, 10], [15, 22]]"}
    return {**found, "result": "passed"}


def shell_command(command: str) -> "Dict[str, int]":
    import os
    import subprocess

    home = os.path.expanduser("~")
    return {
        "status": subprocess.call(["bash", "-o", "pipefail", "-ec", command], cwd=home if os.path.isdir(home) else "/")
    }

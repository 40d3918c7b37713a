"""Everything in ansible_facts.jetson."""

import os
import platform
import re
import sys
from typing import Dict, List, NamedTuple, Optional

from .._base.errors import Refusal
from .._base.root import Root
from .._base.typed import TypedDict
from .._base.versions import leading
from .._formats.elf import HEADER_BYTES, machine_of
from .._process import probes
from .._process.child import run_probe
from .docker import DockerFacts, docker_facts
from .dpkg import package_versions
from .hardware import Hardware, first_known, identify
from .hardware_tables import COMPUTE_CAPABILITIES, GENERATIONS
from .image import is_an_image, soc_named, with_soc
from .l4t import ReleaseFile, jetpack_of, packaged_l4t, parse_release_file
from .power import PowerFacts, power_facts
from .toolkits import CUDNN, TENSORRT, default_toolkit, find_toolkits, library_version

DRIVER_TIMEOUT_SECONDS = 10
SYSTEM_PYTHON = "/usr/bin/python3"


class GpuFacts(TypedDict):
    compute_capability: Optional[str]
    arch: Optional[str]
    generation: Optional[str]
    source: Optional[str]


class CudaFacts(TypedDict):
    version: Optional[str]
    home: Optional[str]
    nvcc: bool
    toolkits: List[str]


class PythonFacts(TypedDict):
    executable: Optional[str]
    version: Optional[str]


class Facts(TypedDict):
    is_jetson: Optional[bool]
    is_image: bool
    model: Optional[str]
    module: Optional[str]
    soc: Optional[str]
    l4t: Optional[str]
    jetpack: Optional[str]
    machine: Optional[str]
    memory_mb: Optional[int]
    gpu: GpuFacts
    cuda: CudaFacts
    cudnn: Optional[str]
    tensorrt: Optional[str]
    python: PythonFacts
    docker: DockerFacts
    power: PowerFacts
    warnings: List[str]


class Live(NamedTuple):
    """What only a running board can tell."""

    machine: str
    python: Optional[str]
    capability: Optional[str]
    drivers_problem: Optional[str]
    is_image: bool = False


def _is_jetson(root: Root, hardware: Hardware, release: ReleaseFile, packaged: Optional[str]) -> Optional[bool]:
    if hardware.is_jetson is not None:
        return hardware.is_jetson
    if root.is_file("/etc/dgx-release"):
        return False
    if packaged or (release.names_board and release.eabi == "aarch64"):
        return True
    # Containers have empty or hand-written release files, and 32-bit Tegra products have real ones.
    return None if root.is_file("/etc/nv_tegra_release") else False


def describe_gpu(from_driver: Optional[str], soc: Optional[str], warnings: List[str]) -> GpuFacts:
    readings = [("the driver", from_driver), ("the SoC", COMPUTE_CAPABILITIES.get(soc or ""))]
    capability = first_known("The compute capability", readings, warnings)
    if capability is None:
        return {"compute_capability": None, "arch": None, "generation": None, "source": None}
    return {
        "compute_capability": capability,
        "arch": "sm_" + capability.replace(".", ""),
        "generation": GENERATIONS.get(capability),
        "source": "driver" if from_driver else "soc",
    }


def ask_live(root: Root) -> Live:
    python = run_probe(SYSTEM_PYTHON, probes.python_version).answer if root.is_file(SYSTEM_PYTHON) else None
    if is_an_image(root) and (root.is_file("/etc/nv_tegra_release") or packaged_l4t(package_versions(root))):
        return Live(platform.machine(), python["version"] if python else None, None, None, is_image=True)
    driver = run_probe(sys.executable, probes.driver_capability, timeout=DRIVER_TIMEOUT_SECONDS)
    capability = (driver.answer or {}).get("capability")
    return Live(platform.machine(), python["version"] if python else None, capability, driver.problem)


def _machine(root: Root, release: ReleaseFile) -> Optional[str]:
    programs = (machine_of(root.data(path, HEADER_BYTES)) for path in ("/bin/sh", "/usr/bin/env", SYSTEM_PYTHON))
    return next(filter(None, programs), "aarch64" if release.eabi == "aarch64" else None)


def _python(root: Root, packages: Dict[str, str], live: Optional[Live]) -> PythonFacts:
    if not root.is_file(SYSTEM_PYTHON):
        return {"executable": None, "version": None}
    if live:
        return {"executable": SYSTEM_PYTHON, "version": live.python}
    name = os.path.basename(root.resolve(SYSTEM_PYTHON) or "")
    short = re.match(r"python(3\.\d+)", name)
    candidates = (f"python{short.group(1)}", f"python{short.group(1)}-minimal") if short else ()
    packaged = [leading(packages[package], 3) for package in (*candidates, "python3") if package in packages]
    if short:
        packaged = [version for version in packaged if leading(version, 2) == short.group(1)] or [short.group(1)]
    return {"executable": SYSTEM_PYTHON, "version": next(iter(packaged), None)}


def detect(folder: str = "/", soc: Optional[str] = None) -> Facts:
    if not os.path.isdir(folder):
        raise Refusal(f"The root, {folder}, is not a folder. Name the place where the image is mounted.")
    root = Root(folder)
    return facts_in(root, ask_live(root) if root.is_live else None, soc)


def fresh_facts(soc: Optional[str]) -> Dict[str, Dict[str, Facts]]:
    """In the shape that Ansible takes for facts."""
    return {"ansible_facts": {"jetson": detect(soc=soc)}}


def facts_in(root: Root, live: Optional[Live], soc: Optional[str] = None) -> Facts:
    warnings: List[str] = []
    packages = package_versions(root)
    is_image = bool(live and live.is_image)
    hardware = identify(root, warnings, is_image)
    release, packaged = parse_release_file(root.text("/etc/nv_tegra_release")), packaged_l4t(packages)
    if release.l4t is None and root.is_file("/etc/nv_tegra_release"):
        warnings.append("/etc/nv_tegra_release names no release.")
    l4t = first_known("L4T", [("/etc/nv_tegra_release", release.l4t), ("nvidia-l4t-core", packaged)], warnings)
    hardware = with_soc(hardware, soc_named(soc), l4t, is_image or not live) if soc else hardware
    is_jetson = _is_jetson(root, hardware, release, packaged)

    jetpack = jetpack_of(l4t, warnings) if is_jetson and l4t else None
    metapackage = leading(packages.get("nvidia-jetpack", ""), 3)
    if jetpack and metapackage and metapackage != leading(jetpack, 3):
        warnings.append(f"L4T {l4t} is JetPack {jetpack}, but the nvidia-jetpack package is {metapackage}.")

    toolkits = find_toolkits(root, warnings)
    toolkit = default_toolkit(root, toolkits)
    memory = None if is_image else re.search(r"MemTotal:\s*(\d{1,15}) kB", root.text("/proc/meminfo"))
    if live and live.drivers_problem:
        warnings.append(f"The CUDA driver was asked for the compute capability, but {live.drivers_problem}.")
    return {
        "is_jetson": is_jetson,
        "is_image": is_image,
        "model": hardware.model,
        "module": hardware.module,
        "soc": hardware.soc,
        "l4t": l4t,
        "jetpack": jetpack,
        "machine": live.machine if live else _machine(root, release),
        "memory_mb": int(memory.group(1)) // 1024 if memory else None,
        "gpu": describe_gpu(live.capability if live else None, hardware.soc, warnings),
        "cuda": {
            "version": toolkit.version if toolkit else None,
            "home": toolkit.home if toolkit else None,
            "nvcc": bool(toolkit and toolkit.nvcc),
            "toolkits": [found.version for found in toolkits],
        },
        "cudnn": library_version(root, packages, CUDNN, warnings),
        "tensorrt": library_version(root, packages, TENSORRT, warnings),
        "python": _python(root, packages, live),
        "docker": docker_facts(root, packages),
        "power": power_facts(root),
        "warnings": warnings,
    }

"""The checks of what the application needs besides torch: its GPU packages, its cv2 and its own test."""

import contextlib
import os
import time
from typing import Dict, Iterable, Iterator, List, Mapping, Optional, Sequence

from .._base.errors import last_lines
from .._checks import proofs, tools
from .._checks.import_results import ImportReport
from .._checks.session import CheckResult, Result, throwaway_caches, with_output
from .._facts.detect import SYSTEM_PYTHON
from .._formats.distributions import Distribution, recorded_files
from .._model.gpu_packages import GPU_PACKAGES, GpuPackage, asked_by, sharing_a_folder_with
from .._process import probes
from .._process.child import run_probe
from .._process.strays import ending_strays
from .._process.worker import Worker
from .subject import Subject

# JetPack or torch brings these along, whether or not the application uses them.
_OFTEN_UNUSED = ("tensorrt", "triton")


def gpu_packages_among(asked: Iterable[str], seen: Iterable[str]) -> Dict[str, bool]:
    """By the table's name, whether each is required. One that is merely installed is tried too, and only warns."""
    installed = {each.name for each in filter(None, map(asked_by, seen))} - set(_OFTEN_UNUSED)
    required = {name for each in filter(None, map(asked_by, asked)) for name in (each.name, *each.needs)}
    return {name: name in required for name in GPU_PACKAGES if name in installed | required}


def _prove(name: str, subject: Subject, timeout: float) -> Result:
    """Each in a process of its own: PyCUDA's context, for one, would upset the others."""
    began = time.monotonic()
    with throwaway_caches(subject.account) as variables, ending_strays():
        variables = {**variables, **dict.fromkeys(("CUPY_CACHE_DIR", "PYCUDA_CACHE_DIR"), variables["TMPDIR"])}
        with contextlib.closing(
            Worker(subject.python, (tools, proofs), proofs.run_proof, subject.account, variables)
        ) as worker:
            outcome = worker.ask(name, timeout=timeout)
    result = Result(**outcome.answer) if outcome.answer else Result("failed", outcome.problem)
    reason = None if result.worked else with_output(result.reason, outcome.output)
    return result._replace(reason=reason, seconds=round(time.monotonic() - began, 3))


def _owners(module: str, candidates: Iterable[Distribution], subject: Subject) -> Optional[Result]:
    """Each has written over the other's files, and removing either takes those away."""
    with subject.account.acting():
        owners = [each for each in candidates if f"{module}/__init__.py" in recorded_files(each)]
    rivals = [
        each
        for each in owners
        if sum(os.path.dirname(each.folder) == os.path.dirname(other.folder) for other in owners) > 1
    ]
    names = " and ".join(f"{each.name} {each.version}" for each in rivals)
    return Result("failed", f"{names} both own the folder {module}", "two-packages-own-one-folder") if rivals else None


def _build(package: GpuPackage, tried: ImportReport, subject: Subject, timeout: float) -> Optional[Result]:
    if tried["status"] != "ok" or not package.has_gpu_code:
        return None
    if tried["gpu_verdict"] == "no_gpu_code":
        return Result("failed", f"{package.module} {tried['version']} is a CPU-only build", "gpu-package-wrong-build")
    return _prove("onnxruntime_build", subject, timeout) if package.module == "onnxruntime" else Result("passed")


def _at_most_a_warning(result: Result) -> Result:
    return result._replace(status="warning") if result.status == "failed" else result


def check_gpu_packages(
    subject: Subject,
    wanted: Mapping[str, bool],
    seen: Mapping[str, Distribution],
    imports: Mapping[str, ImportReport],
    no_gpu: Optional[str],
    timeout: float,
) -> Iterator[CheckResult]:
    """no_gpu is why no kernel can be tried."""
    for package, is_required in ((GPU_PACKAGES[name], is_required) for name, is_required in wanted.items()):
        module, tried = package.module, imports[package.module]
        family = (found for name, found in seen.items() if sharing_a_folder_with(name) == package)
        blocked = f"{module} does not import" if tried["status"] != "ok" else no_gpu
        results = {
            f"one_owner_{module}": _owners(module, family, subject),
            f"cuda_build_{module}": _build(package, tried, subject, timeout),
            f"{module}_gpu": Result("skipped", blocked) if blocked else _prove(module, subject, timeout),
        }
        for name, result in results.items():
            if result:
                yield (result if is_required else _at_most_a_warning(result)).named(name)


def check_cv2(subject: Subject, seen: Mapping[str, Distribution], is_meant: bool, timeout: float) -> List[CheckResult]:
    """Only where pip has installed an OpenCV. is_meant: the user has chosen that one, or the environment is theirs."""
    with subject.account.acting():
        builds = [
            found
            for name, found in seen.items()
            if name.startswith("opencv-") and "cv2/__init__.py" in recorded_files(found)
        ]
    system = run_probe(SYSTEM_PYTHON, probes.system_packages, [], account=subject.account).answer if builds else None
    if not (system and system["cv2_folder"]):
        return []
    owners, result = _owners("cv2", builds, subject), _prove("cv2_gstreamer", subject, timeout)
    gstreamer = (_at_most_a_warning(result) if is_meant else result).named("cv2_gstreamer")
    return [*([_at_most_a_warning(owners).named("one_owner_cv2")] if owners else []), gstreamer]


def check_command(command: str, subject: Subject, timeout: float) -> CheckResult:
    began, account = time.monotonic(), subject.account
    path = f"{os.path.dirname(subject.python)}:{account.environment().get('PATH', os.defpath)}"
    outcome = run_probe(subject.python, probes.shell_command, command, account=account, timeout=timeout, PATH=path)
    status = outcome.answer["status"] if outcome.answer else None
    ending = outcome.problem or f"it exited with status {status}"
    reason = "\n".join([f"Your command failed: {ending}", last_lines(outcome.output)]).strip() if status != 0 else None
    return Result("failed" if reason else "passed", reason, None, round(time.monotonic() - began, 3)).named("command")


def modules_of(names: Iterable[str]) -> Sequence[str]:
    return [GPU_PACKAGES[name].module for name in names]

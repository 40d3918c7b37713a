"""What the probes answer. The types lie apart because the probes themselves travel as source."""

from typing import Dict, List, Optional

from .._base.typed import TypedDict


class PythonVersion(TypedDict):
    version: str
    venv: Optional[str]


class PythonView(PythonVersion):
    path: List[str]
    markers: Dict[str, str]


class InterpreterTraits(TypedDict):
    version: str
    glibc: str
    has_venv: bool
    has_headers: bool
    lacks_distutils: bool


class RequirementsMet(TypedDict):
    are_met: bool


class SystemPackages(TypedDict):
    has_torch: bool
    cv2_folder: Optional[str]
    present: List[str]


class DriverCapability(TypedDict, total=False):
    capability: str


class OperatorProblem(TypedDict, total=False):
    problem: Optional[str]


class TorchTrial(TypedDict, total=False):
    imports: bool
    version: str
    cuda: Optional[str]
    gpu_archs: List[str]
    result: str  # passed, failed or unavailable
    reason: Optional[str]
    # These two are added by whoever ran the probe.
    cut_off: bool
    built_with_cuda: bool

"""What a survey is asked, and what it finds."""

from typing import Any, Dict, List, NamedTuple, Optional

from .._builder.folder import Begun
from .._builder.tools import Tools
from .._environment.inventory import Described
from .._environment.restore_point import PENDING, PointSummary
from .._facts.detect import Facts
from .._model.places import Move, Python, Room
from .._model.plan import Volume
from .._swap.scan import Swap


class Asked(NamedTuple):
    user: str
    soc: Optional[str]
    venv: str
    data_dir: Optional[str]
    python: Optional[str]
    nvme: Volume
    swap_path: Optional[str]
    has_swap: bool
    units: List[str]
    docker_dir: Optional[str]
    wants_jtop: bool
    needs_system_versions: bool  # Importing cv2 takes seconds.


class Present(NamedTuple):
    """One of the pair, or a package that we compiled."""

    version: Optional[str]
    intact: bool  # It is still the very package that we installed.
    is_damaged: bool
    brings_cuda: bool


class Venv(NamedTuple):
    path: str
    storage: str
    exists: bool
    move: Optional[Move]
    owner: str
    site_packages: str
    state: Dict[str, Any]
    packages: Dict[str, Present]
    pip: List[int]  # Its version. Empty where there is none, or ours is damaged.
    libraries: List[str]  # The hashes of those that are unpacked.
    torch_identity: Optional[str]
    torch_cuda: Optional[str]
    restore_points: Dict[str, PointSummary]
    needs_repair: bool
    in_use: Dict[str, List[str]]
    sees_system: bool
    gpu_versions: Dict[str, str]  # Of the real packages that have the folder of a GPU package.
    leading_to_gpu: Dict[str, Described]  # The packages through which one may be needed.

    @property
    def is_unsettled(self) -> bool:
        points = self.restore_points
        return self.needs_repair or PENDING in points or any(point.is_restoring for point in points.values())


class FoundToolkit(NamedTuple):
    nvcc: bool
    compat: bool
    libraries: List[str]


class Drives(NamedTuple):
    awaited: Optional[str]  # The mount point of a drive that the role nvme has yet to mount.
    refusal: Optional[str]  # It stops preflight, but not a role that needs no drive.
    notes: List[str]
    swap_path: str
    swap: Optional[Swap]  # Only root can look.


class Survey(NamedTuple):
    user: str
    data_dir: str
    staging: str
    staged_bytes: int
    python: Python
    markers: Dict[str, str]
    venv: Venv
    toolkits: Dict[str, FoundToolkit]
    tools: Tools
    builds: Dict[str, Begun]
    magmas: List[str]
    is_ubuntu_20_04: bool
    system_has_venv: bool  # Asked only for jtop.
    room: Dict[str, Room]  # For staging, storage, builds, docker, apt_cache and system.
    storage: Drives
    system_versions: Dict[str, str]
    unknown_units: List[str]


class Sight(NamedTuple):
    """The facts come even with a refusal, for the board's row in the report."""

    ansible_facts: Dict[str, Facts]
    survey: Optional[Survey]
    refusal: Optional[str]

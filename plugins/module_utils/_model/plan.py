"""All that one board is to have. The controller makes it, and the steps carry it out."""

from typing import Any, Dict, List, NamedTuple, Optional

from .places import FileRef, Place, Room
from .system import Docker, Jtop, Power
from .wire import to_data


class AptSource(NamedTuple):
    url: str
    fingerprint: str  # Of the key that signs it.


class AptWish(NamedTuple):
    names: List[str]
    optional: List[str]
    lock_timeout: float
    hold_l4t: Optional[bool] = None  # None leaves the holds as they are.
    spared: List[str] = []  # Patterns of installed packages whose versions must stay.  # noqa: RUF012
    banned: List[str] = []  # noqa: RUF012
    source: Optional[AptSource] = None  # For a toolkit that the board's own sources lack.


class Volume(NamedTuple):
    device: Optional[str]
    mount: str
    erase: Optional[str]


class SwapWanted(NamedTuple):
    size: Optional[int]  # None for auto.
    path: str
    disables_zram: bool
    awaited_room: Optional[Room]  # What the drive will have, if the file goes on one that is yet to be mounted.
    is_for_a_build: bool = False  # Preflight has elected this board to compile torch.
    reserve: int = 0  # What the file must leave free for the install.


class Cuda(NamedTuple):
    version: Optional[str]
    compat: bool  # It needs a newer driver than L4T's.
    apt: List[str]
    optional_apt: List[str]
    is_runtime_alone: bool = False


class Magma(NamedTuple):
    folder: str
    data_dir: str
    login: str
    file: FileRef
    apt: List[str]


class Package(NamedTuple):
    """A wheel that comes from the store, and never from an index."""

    version: str
    file: FileRef
    requires: List[str]
    is_built: bool = False
    built_for: Optional[str] = None  # The identity of the torch that it was compiled against.

    def record(self) -> Dict[str, Any]:
        """For state.json, before the install has given it a fingerprint."""
        known = {"sha256": self.file.sha256, "origin": self.file.origin, "fingerprint": None, "version": self.version}
        return {**known, "built_for": self.built_for} if self.is_built else known


class PassedOver(NamedTuple):
    """A prebuilt torchvision that is of no use on this board."""

    origin: str
    sha256: Optional[str]
    problem: Optional[str]


class Runtime(NamedTuple):
    """What one torch needs around it."""

    cuda: str  # A release, bundled or none.
    cudnn: Optional[str]
    apt: List[str]
    constraints: List[str]
    libraries: List[FileRef]
    passed_over: Optional[PassedOver] = None

    def record(self) -> Dict[str, Any]:
        """The recipe of state.json."""
        return {key: value for key, value in to_data(self).items() if value or key != "passed_over"}


class Contents(NamedTuple):
    """What one environment holds, apart from its Python dependencies."""

    install: Dict[str, Package]
    keep: Dict[str, str]  # The versions that stay.
    pip: Optional[Package]
    runtime: Runtime
    apt: List[str]
    may_build_torchvision: bool = False
    # By name, with their versions. A provided one gets an empty record, since JetPack or a GPU build stands for it.
    provided: Dict[str, str] = {}  # noqa: RUF012
    reserved: Dict[str, str] = {}  # What pip must never fetch.  # noqa: RUF012
    displaced: List[str] = []  # What would write over a GPU package, or hide it.  # noqa: RUF012
    variables: Dict[str, str] = {}  # noqa: RUF012

    @property
    def versions(self) -> Dict[str, str]:
        return {**self.keep, **{name: package.version for name, package in self.install.items()}}


# For a board that can have no torch. The other roles still work there.
NO_CONTENTS = Contents({}, {}, None, Runtime("none", None, [], [], []), [])


class Application(NamedTuple):
    """How the requirements are to be met, and what runs on them."""

    constraints: List[str]
    no_deps: List[str]
    options: List[str]  # Lines for a requirements file.
    hashes: Dict[str, List[str]]  # By requirement or constraint.
    build_options: Dict[str, str]  # By requirement.
    yielding: List[str]  # Requirements that lift none of our bounds.
    files: List[FileRef]  # From the controller.
    prunes: bool
    units: List[str]


NO_APPLICATION = Application([], [], [], {}, {}, [], [], False, [])


class Options(NamedTuple):
    """How one environment is set up."""

    activate: Optional[bool]  # None for auto.
    jupyter: bool
    replace_in_use: bool
    openblas_core: Optional[str]
    tensorrt: Optional[str]
    is_for_a_build: bool = False
    borrows: Optional[str] = None  # A build's environment sees these site-packages too.


class BuildLine(NamedTuple):
    """A build that is yet to be run, and how well this board suits it."""

    key: str
    kind: str
    title: str
    folder: str
    duration: str
    disk_bytes: int
    lacking_bytes: int
    result_bytes: int
    least_memory_bytes: int
    apt: List[str]
    optional_apt: List[str]
    is_under_way: bool
    fits: bool
    has_objects: bool
    memory_mb: int
    cores: int
    free_bytes: int


class Plan(NamedTuple):
    user: str
    login: str
    capability: Optional[str]
    has_gpu: bool  # Its driver answers.
    is_image: bool  # A chroot or a container build, away from its board.
    apt_lock_timeout: int
    l4t_hold: Optional[bool]
    nvme: Volume
    awaited_mount: Optional[str]
    swap: SwapWanted
    cuda: Cuda
    magma: Optional[Magma]
    place: Place
    options: Options
    pytorch: Contents
    requirements: List[str]
    for_other_boards: List[str]  # Requirements whose marker rules this board out.
    application: Application
    skipped_defaults: Optional[List[str]]  # A list where the dependencies were resolved without the defaults.
    builds: List[BuildLine]
    doctor: Optional[str]  # The digest of its code.
    cuda_source: Optional[AptSource]
    docker: Optional[Docker]
    jtop: Optional[Jtop]
    power: Power

    @property
    def toolkit_source(self) -> Optional[AptSource]:
        return self.cuda_source if self.cuda.compat else None

    @property
    def build_apt(self) -> List[str]:
        return sorted({*(name for line in self.builds for name in line.apt), *(self.magma.apt if self.magma else [])})

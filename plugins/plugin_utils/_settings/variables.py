"""Every public variable, declared once. "make generate" writes the roles' defaults and specs and the manual's page."""

from dataclasses import dataclass, field, fields
from pathlib import Path

from packaging.version import Version

from ...module_utils._environment.record import DEFAULT_ENVIRONMENT
from ...module_utils._facts.detect import Facts
from ...module_utils._model.plan import AptSource
from ...module_utils._swap.size import parse_size
from ...module_utils._system.data_dir import DEFAULT_MOUNT
from .._catalog import values
from .._catalog.files import File
from .._catalog.images import Reference, read_images
from .._catalog.rows import OwnMap, own_map
from .._report.files import DEFAULT_FOLDER
from .._requirements import reading
from .._requirements.listing import Line, Listing
from .._store.lock_file import LockFile, kind_label
from .._store.sources import Network
from .._store.store import Store
from . import readers, sources
from .declaration import Declared, Variable, located, variable
from .sources import Extension


@dataclass(frozen=True)
class Settings:
    """They are read in this order. None stands for auto, where a variable has that."""

    user: str | None = variable(
        Variable("jetson_user", None, "str", "preflight cuda pytorch docker jtop verify"),
        values.text,
        "Owns the environment, gets the GPU's groups, and is who the checks run as. It must exist. Naming another"
        " user hands over an environment that the collection made. Unset means the SSH user.",
    )
    soc: str | None = variable(
        Variable("jetson_soc", None, "str", "detect preflight cuda pytorch verify"),
        readers.soc,
        "The chip that L(an image,docs/images.md) is built for, such as C(tegra234) or C(orin). Unset means that it is"
        " detected.",
    )
    cache_dir: Path = variable(
        Variable("jetson_cache_dir", None, "str", "bootstrap preflight pytorch"),
        readers.cache_dir,
        "The store on the controller. Unset means C(edgeml-jetson) in C($XDG_CACHE_HOME) or C(~/.cache).",
    )
    mirrors: tuple[str, ...] = variable(
        Variable("jetson_mirror", [], "raw", "preflight"),
        readers.mirrors,
        "An address or a folder on the controller, or a list of them, to L(look in,docs/fleets.md#mirrors) before"
        " a file's own addresses. It may be a flat folder of files, a copy of the origin's paths, a store or a "
        "bundle.",
    )
    is_offline: bool = variable(
        Variable("jetson_offline", False, "raw", "preflight"),
        readers.flag,
        "Use no network but SSH. Every file and apt package comes from C(jetson_cache_dir), which is usually L(a "
        "bundle,docs/fleets.md#boards-without-a-network). What it lacks is named before any change.",
    )
    download_timeout: int = variable(
        Variable("jetson_download_timeout", Network.timeout, "raw", "preflight"),
        readers.whole_number(1, 86400),
        "Seconds after which a download that gets next to nothing counts as stalled.",
    )
    download_retries: int = variable(
        Variable("jetson_download_retries", Network.retries, "raw", "preflight"),
        readers.whole_number(0, 100),
        "How often an address that stalls, cuts a transfer or is busy is tried again, from 0 to 100.",
    )
    lock_file: Path | None = variable(
        Variable("jetson_lock_file", None, "str", "preflight"),
        readers.lock_file,
        "A L(lock file,docs/fleets.md#the-lock-file) on the controller. Boards get the files that it lists, or "
        "are refused. Unset means none.",
    )
    lock_update: bool = variable(
        Variable("jetson_lock_update", False, "raw", "preflight"),
        readers.flag,
        "Let this run make the lock file, and add to it. Give it with C(-e).",
    )
    bundle_dir: Path = variable(
        Variable("jetson_bundle_dir", "./jetson-bundle", "str", "preflight"),
        readers.controller_folder,
        "The folder on the controller that C(bundle.yml) fills.",
    )
    data_dir: str | None = variable(
        Variable("jetson_data_dir", None, "str", "preflight swap pytorch"),
        values.board_path,
        "L(Holds,docs/storage.md#the-data-folder) swap, environments and files in transit. Unset means C(jetson) "
        "on the drive, else C(/var/lib/jetson).",
    )
    apt_lock_timeout: int = variable(
        Variable("jetson_apt_lock_timeout", 600, "raw", "preflight cuda pytorch"),
        readers.seconds,
        "Seconds to wait for another user of apt.",
    )
    l4t_hold: bool | None = variable(
        Variable("jetson_l4t_hold", None, "raw", "preflight"),
        readers.flag_or_unset,
        "C(true) has the role C(cuda) L(hold,docs/fleets.md#holding-the-boot-chain) the installed C(nvidia-l4t-*)"
        " packages. C(false) releases the holds that it set, and no others. Unset leaves all holds as they are.",
    )
    nvme_device: str | None = variable(
        Variable("jetson_nvme_device", None, "raw", "nvme"),
        values.text,
        "C(auto), or a disk or partition to L(format or adopt,docs/storage.md#when-a-disk-is-written-to). Unset "
        "means that no disk is touched.",
    )
    nvme_mount: str = variable(
        Variable("jetson_nvme_mount", DEFAULT_MOUNT, "str", "nvme"),
        readers.mount_point,
        "Where it is mounted.",
    )
    nvme_erase: str | None = variable(
        Variable("jetson_nvme_erase", None, "raw", "nvme"),
        readers.serial_number,
        "That disk's serial number, which allows wiping it.",
    )
    swap_size: int | None = variable(
        Variable("jetson_swap_size", "auto", "raw", "swap"),
        parse_size,
        "A L(size,docs/storage.md#swap) such as C(8G). C(0) removes the collection's swap file.",
    )
    swap_path: str | None = variable(
        Variable("jetson_swap_path", None, "str", "swap"),
        values.board_path,
        "The swap file. Unset means C(swapfile) in the data folder.",
    )
    zram: str = variable(
        Variable("jetson_swap_zram", "keep", "raw", "swap"),
        readers.zram,
        "C(disable) switches zram off, now and at later boots.",
    )
    cuda_version: str | None = variable(
        Variable("jetson_cuda_version", None, "raw", "cuda"),
        values.cuda_release,
        "The toolkit, such as C(v12.6). It must have the major number that torch was built for. Unset means what "
        "the planned torch needs.",
    )
    cuda_source: AptSource | None = variable(
        Variable("jetson_cuda_source", None, "raw", "cuda"),
        readers.cuda_source,
        "The address of a mirror of NVIDIA's source of L(newer toolkits,docs/versions.md#cuda-122-on-jetpack-5), or "
        "its C(url) and the C(fingerprint) of its key. Unset means NVIDIA's own, on JetPack 5.",
    )
    version: Version | None = variable(
        Variable("jetson_pytorch_version", None, "raw", "pytorch"),
        values.version,
        "C(v2.1), C(2.1.0) or a full version. Unset means a working CUDA torch if there is one, else the map's "
        "default.",
    )
    python: str | None = variable(
        Variable("jetson_pytorch_python", None, "str", "pytorch"),
        values.text,
        "The Python to make the environment with. It must be installed already. Unset means C(/usr/bin/python3).",
    )
    venv: str = variable(
        Variable("jetson_pytorch_venv", DEFAULT_ENVIRONMENT, "str", "pytorch verify"),
        readers.board_folder,
        "The environment, new or your own. C(~) is the home of C(jetson_user). A new one directly under "
        "C(/opt/jetson) is a link into the data folder.",
    )
    activate: bool | None = variable(
        Variable("jetson_pytorch_activate", "auto", "raw", "pytorch"),
        readers.flag_or_auto,
        "Put the environment first on the user's C(PATH). C(auto) does so for one that the collection made, on a "
        "board with no C(/opt/ros) and no other torch.",
    )
    wheels: OwnMap = located(
        Variable("jetson_pytorch_wheels", [], "raw", "pytorch"),
        own_map,
        "L(Map entries of your own,docs/versions.md#your-own-wheels), for torch and for "
        "L(the GPU packages,docs/packages.md#builds-of-your-own).",
    )
    requirement_files: Listing = located(
        Variable("jetson_pytorch_requirements", [], "raw", "pytorch"),
        reading.files,
        "Your application's L(requirements file,docs/packages.md) on the controller, or a list of them.",
    )
    packages: Listing = located(
        Variable("jetson_pytorch_packages", [], "raw", "pytorch"),
        reading.packages,
        "More requirements, each like a line of such a file: C(timm), C(scipy<1.14) or C(name @ https://…).",
    )
    no_deps: Listing = located(
        Variable("jetson_pytorch_no_deps", [], "raw", "pytorch"),
        reading.without_dependencies,
        "Requirements to install without their dependencies. A name here also applies to its line in a file.",
    )
    prune: bool = variable(
        Variable("jetson_pytorch_prune", False, "bool", "pytorch"),
        readers.flag,
        "L(Remove,docs/packages.md#taking-a-package-off) what the collection installed and nothing needs any more.",
    )
    restart: list[str] = variable(
        Variable("jetson_pytorch_restart", [], "raw", "pytorch"),
        readers.units,
        "systemd units that use the environment. Those that run are L(stopped for a change,docs/services.md), and "
        "started after it. One that does not come back undoes the change.",
    )
    jupyter: bool = variable(
        Variable("jetson_pytorch_jupyter", False, "bool", "pytorch"),
        readers.flag,
        "Install C(ipykernel) and register the environment as a kernel.",
    )
    replace_in_use: bool = variable(
        Variable("jetson_pytorch_replace_in_use", False, "bool", "pytorch"),
        readers.flag,
        "Replace a torch or an extension that a running program has loaded. "
        "Otherwise the board is refused, and the program is named.",
    )
    build_torch: bool = variable(
        Variable("jetson_pytorch_build", False, "bool", "pytorch"),
        readers.flag,
        "L(Compile torch,docs/builds.md#pytorch) from a release tag.",
    )
    extensions: list[Extension] = located(
        Variable("jetson_pytorch_extensions", [], "raw", "pytorch"),
        sources.extensions,
        "L(CUDA extensions,docs/builds.md#extensions) to compile.",
    )
    magma: bool = variable(
        Variable("jetson_magma_enabled", False, "bool", "magma"),
        readers.flag,
        "L(Build MAGMA,docs/builds.md#magma).",
    )
    source_places: dict[tuple[str, str], File] = located(
        Variable("jetson_build_sources", [], "raw", "magma pytorch"),
        sources.source_places,
        "L(Other places,docs/builds.md#sources) for the source of torch, torchvision or MAGMA.",
    )
    build_jobs: int | None = variable(
        Variable("jetson_build_jobs", "auto", "raw", "magma pytorch"),
        readers.jobs,
        "How many compiler jobs a build starts with. C(auto) goes by the board's memory.",
    )
    doctor: bool = variable(
        Variable("jetson_doctor_enabled", True, "bool", "doctor"),
        readers.flag,
        "Leave L(the doctor,docs/doctor.md) in C(/usr/local/bin). C(false) removes it.",
    )
    docker: bool = variable(
        Variable("jetson_docker_enabled", False, "bool", "docker"),
        readers.flag,
        "Set up L(Docker,docs/docker.md) with NVIDIA's runtime. C(jetson_user) gets access to it, which equals root.",
    )
    docker_dir: str | None = variable(
        Variable("jetson_docker_data_dir", None, "str", "docker"),
        readers.docker_folder,
        "The folder that L(Docker's data moves to,docs/docker.md#moving-the-data). Unset means your own, else "
        "C(docker) in the data folder if that is on a drive.",
    )
    docker_images: list[Reference | None] = variable(
        Variable("jetson_docker_images", [], "raw", "docker"),
        read_images,
        "L(Images,docs/docker.md#images) to have. C(pytorch) means the one that fits the board's L4T.",
    )
    jtop: bool = variable(
        Variable("jetson_jtop_enabled", False, "bool", "jtop"),
        readers.flag,
        "Install L(jtop,docs/power.md#jtop) and its service. C(jetson_user) may then change the power mode and fan.",
    )
    power_mode: str | None = variable(
        Variable("jetson_power_mode", None, "raw", "power"),
        readers.power_mode,
        "The name of a L(power mode,docs/power.md#the-mode), or C(max) for the fastest. Unset means as it is.",
    )
    power_clocks: bool | None = variable(
        Variable("jetson_power_clocks", None, "raw", "power"),
        readers.flag_or_unset,
        "C(true) holds the clocks at the mode's highest, from every boot. C(false) takes that back. Unset means as "
        "they are.",
    )
    power_fan: str | None = variable(
        Variable("jetson_power_fan", None, "raw", "power"),
        values.text,
        "A fan profile, such as C(cool). C(default) goes back to the one from before. Unset means as it is.",
    )
    power_desktop: bool | None = variable(
        Variable("jetson_power_desktop", None, "raw", "power"),
        readers.flag_or_unset,
        "C(false) boots without the desktop, and C(true) with it. Unset means as it is.",
    )
    reboot: bool = variable(
        Variable("jetson_reboot", False, "bool", "power"),
        readers.flag,
        "Allow L(one reboot,docs/power.md#a-mode-that-needs-a-reboot), where a power mode needs it.",
    )
    verify_packages: list[str] = variable(
        Variable("jetson_verify_packages", [], "raw", "verify"),
        values.names,
        "Import names that must import, besides torch's. By default, an extra package that does not import is "
        "only reported. Empty means what was installed.",
    )
    require_gpu: bool = variable(
        Variable("jetson_verify_require_gpu", True, "bool", "verify"),
        readers.flag,
        "With C(false), a GPU check that does not pass fails no board. That suits image builds and CI.",
    )
    verify_python: str | None = variable(
        Variable("jetson_verify_python", None, "str", "verify"),
        values.text,
        "The interpreter or environment to check. Unset means that it is "
        "L(found,docs/checks.md#what-is-checked-and-as-whom).",
    )
    verify_service: str | None = variable(
        Variable("jetson_verify_service", None, "str", "verify"),
        readers.service,
        "A systemd service, whose user, variables and Python are then checked.",
    )
    verify_checks: list[str] = variable(
        Variable("jetson_verify_checks", [], "raw", "verify"),
        readers.checks,
        "Names of L(torch's checks,docs/checks.md#torch_check) to run. The imports, the board's checks and a "
        "first use of the GPU always run. Empty means all.",
    )
    verify_import_first: list[str] = variable(
        Variable("jetson_verify_import_first", [], "raw", "verify"),
        values.names,
        "Modules that your program imports before it trains, such as C(pycuda.driver). Training is then checked a"
        " second time, after them.",
    )
    verify_command: str | None = variable(
        Variable("jetson_verify_command", None, "raw", "verify"),
        readers.command,
        "L(Your own test,docs/checks.md#your-application), run as the user in the environment. If it passed before a "
        "change and fails after it, the change is undone.",
    )
    verify_timeout: int = variable(
        Variable("jetson_verify_timeout", 600, "raw", "verify"),
        readers.seconds,
        "Seconds for each import and each check.",
    )
    # The build requirements of extensions as they were given, by the form that plans and boards get.
    build_secrets: dict[str, str] = field(default_factory=dict)

    @property
    def network(self) -> Network:
        return Network(
            mirrors=self.mirrors,
            is_offline=self.is_offline,
            timeout=self.download_timeout,
            retries=self.download_retries,
        )

    @property
    def listing(self) -> Listing:
        jupyter = Listing([Line("ipykernel", "jetson_pytorch_jupyter")] if self.jupyter else [])
        return self.requirement_files + self.packages + self.no_deps + jupyter

    def store(self, facts: Facts | None = None, check_mode: bool = False) -> Store:
        """The facts say under which kind of board the lock file lists what is obtained."""
        lock = LockFile(self.lock_file, self.lock_update, kind_label(facts), check_mode) if self.lock_file else None
        return Store(self.cache_dir, self.network, lock)


# These are read where they are used, since they are needed before the rest or in spite of a bad one.
_READ_ELSEWHERE = (
    Declared(
        Variable("jetson_hosts", None, "raw", "playbooks"),
        "The hosts that the playbooks target. Matching none is an error. Set it with C(-e) or in the C(vars) of "
        "an import: Ansible reads it before the inventory's variables. Unset means the group C(jetsons), else "
        "C(all).",
    ),
    Declared(
        Variable("jetson_serial", None, "raw", "playbooks"),
        "Boards per batch, such as C(5) or C(20%). A failed board stops the later batches of C(site.yml), "
        "C(rollback.yml) and C(uninstall.yml); C(verify.yml) stops only when a whole batch fails. "
        "Set it as you do C(jetson_hosts). Unset means all at once.",
    ),
    Declared(
        Variable("jetson_skip_unreachable", False, "bool", "playbooks"),
        "Boards that L(do not answer,docs/rollouts.md) are listed, and neither stop later batches nor fail the run.",
    ),
    Declared(
        Variable("jetson_rollback_earlier", False, "bool", "playbooks"),
        "Lets C(rollback.yml) use each board's own restore point, even where the last upgrade failed, never "
        "arrived or is undone already.",
    ),
    Declared(
        Variable("jetson_bootstrap_python", None, "raw", "bootstrap"),
        "The C(url) and C(sha256), or the C(path) on the controller, of another archive for the L(private "
        "interpreter,docs/bootstrap.md#the-archive). Unset means python-build-standalone 3.12 for aarch64.",
    ),
    Declared(
        Variable("jetson_report_dir", DEFAULT_FOLDER, "str", "verify"),
        "Where the controller writes L(the report,docs/report.md).",
    ),
)
FIELDS = [each for each in fields(Settings) if each.metadata]
DECLARED: list[Declared] = [*_READ_ELSEWHERE, *(each.metadata["declared"] for each in FIELDS)]
DEFAULTS = {each.metadata["declared"].variable.name: each.metadata["declared"].variable.default for each in FIELDS}

"""Everything that verify learns on a board, in one visit. _verdict judges it."""

import itertools
import os
import shutil
import time
from typing import Callable, Dict, Iterable, List, Mapping, NamedTuple, Optional, Sequence, Tuple

from .._base.guarded_paths import user_name
from .._base.typed import TypedDict
from .._base.versions import leading
from .._checks.import_results import ImportReport, ImportStatus
from .._checks.imports import import_status, import_statuses
from .._checks.session import CheckResult, Computed, TorchFacts, check_torch
from .._checks.table import GPU
from .._environment.inventory import Described, described, visible
from .._environment.venv import Environment
from .._facts.detect import SYSTEM_PYTHON, Facts, detect
from .._formats.distributions import PAIR, Distribution, import_name, is_unnamed, is_whole, requirement_name
from .._model.gpu_packages import GPU_PACKAGES, asked_by, is_opencv
from .._model.system import SystemWishes
from .._process import probes
from .._process.account import Account
from .._process.child import run_probe
from .._process.meanwhile import meanwhile
from .._system.service import ServiceHealth
from .application import check_command, check_cv2, check_gpu_packages, gpu_packages_among, modules_of
from .board_state import BoardState, board_state
from .docker import needs_root
from .environments import FoundEnvironment, environments_of
from .holdings import Holdings, environment_at, holdings
from .subject import NeedsRoot, Subject, find_subject
from .system import FoundSystem, examine_system

_USUAL = (*PAIR, "numpy")


class Scope(NamedTuple):
    """What is examined, and as whom."""

    user: Optional[str]
    python: Optional[str]
    service: Optional[str]
    facts: Optional[Facts]  # None to read them afresh.
    venv: str
    venv_is_named: bool
    packages: List[str]
    checks: List[str]
    import_first: List[str]
    timeout: float
    command: Optional[str]
    compares: bool  # With what was installed, and with these two.
    requirements: List[str]
    wanted_python: Optional[str]
    system: Optional[SystemWishes]  # None leaves Docker, power and jtop out.
    soc: Optional[str] = None


class Progress(NamedTuple):
    """Called as each check or import ends."""

    checked: Callable[[CheckResult, TorchFacts], None] = lambda check, torch: None
    imported: Callable[[str, ImportStatus], None] = lambda name, tried: None


class Flaws(TypedDict):
    is_damaged: bool
    hidden_by: Optional[str]


class CheckedPython(TypedDict):
    executable: str
    version: Optional[str]
    venv: Optional[str]


class Observations(TypedDict):
    user: str
    python: CheckedPython
    is_ours: bool  # The collection has set that Python up.
    planned_cuda: Optional[str]
    required: List[str]
    listed: List[str]
    versions: Optional[Dict[str, Described]]
    flaws: Dict[str, Flaws]
    wanted_python: Optional[str]
    markers: Dict[str, str]
    holdings: Optional[Holdings]
    service: Optional[ServiceHealth]
    working_in_a_shell: List[str]
    computed: Computed
    board: BoardState
    system: Optional[FoundSystem]
    notes: List[str]
    clock: List[float]  # The board's, at the start and end of the visit.


class _VisitFacts(TypedDict, total=False):
    jetson: Facts
    jetson_imports: Dict[str, ImportReport]


class Visit(TypedDict, total=False):
    ansible_facts: _VisitFacts
    needs_root: bool
    found: Observations
    environments: List[FoundEnvironment]


def _import_names(names: Iterable[str], seen: Mapping[str, Distribution], account: Account) -> List[str]:
    known = [name for name in names if name in seen]
    known += [requirement_name(line) for name in filter(is_unnamed, known) for line in seen[name].requires]
    with account.acting():
        return list(filter(None, (import_name(seen[name]) for name in known if name in seen)))


def _gpu_packages(
    scope: Scope, lines: Sequence[str], seen: Mapping[str, Distribution], ours: Optional[Environment]
) -> Dict[str, bool]:
    """A listed one that is not there is either for other boards, or named by the comparison."""
    named = [name for name in map(requirement_name, lines) if name in seen]
    modules = [each.name for each in GPU_PACKAGES.values() if each.module in scope.packages and not each.stands_for]
    modules += [name for name in seen if getattr(asked_by(name), "module", None) in scope.packages]
    planned = [*ours.state.get("extensions", []), *({"tensorrt"} & set(ours.distributions()))] if ours else []
    return gpu_packages_among([*named, *modules, *planned], seen)


def _flaws(names: Iterable[str], seen: Mapping[str, Distribution], ours: Environment) -> Dict[str, Flaws]:
    """Of the listed packages that the environment holds."""
    present = ours.distributions()
    flaws: Dict[str, Flaws] = {}
    with ours.owner.acting():
        for name in (name for name in names if name in present and name in seen):
            folder = os.path.dirname(seen[name].folder)
            is_hidden = os.path.realpath(folder) != os.path.realpath(ours.site_packages)
            is_damaged = (ours.state["owned"] or name in ours.state["installed"]) and not is_whole(present[name])
            flaws[name] = {"is_damaged": is_damaged, "hidden_by": folder if is_hidden else None}
    return flaws


def _release_of(python: Optional[str], account: Account) -> Optional[str]:
    """As site.yml reads jetson_pytorch_python."""
    executable = SYSTEM_PYTHON if python == "python3" else shutil.which(python or "")
    view = run_probe(executable, probes.python_view, account=account).answer if executable else None
    return leading(view["version"], 2) if view else None


def _required(environment: Optional[Environment]) -> List[str]:
    if environment is None:
        return ["torch"]
    without_vision = environment.state.get("without_torchvision") and "torchvision" not in environment.distributions()
    return ["torch"] if without_vision else list(PAIR)


def _imported(
    version: Optional[str] = None, path: Optional[str] = None, gpu_archs: Optional[List[str]] = None
) -> ImportStatus:
    return {"status": "ok", "error": None, "signal": None, "version": version, "path": path, "gpu_archs": gpu_archs}


def _already_imported(computed: Computed) -> Dict[str, ImportStatus]:
    """Importing these again would double the time that the usual run takes. It is all of the pair, or nothing."""
    passed, torch = {check["name"] for check in computed["checks"] if check["status"] == "passed"}, computed["torch"]
    found = {
        "torch": _imported(torch["version"], torch["path"], torch["gpu_archs"]),
        "torchvision": _imported(torch["torchvision"]),
    }
    if "numpy_cpu" in passed:
        found["numpy"] = _imported()  # Its files tell the rest.
    return found if {f"import_{name}" for name in PAIR} <= passed else {}


def _working_in_a_shell(subject: Subject, names: Sequence[str], venv: str, timeout: float) -> List[str]:
    """Of the packages that fail in a service, those that import once the user has logged in."""
    pythons = dict.fromkeys([subject.python, os.path.join(subject.shell.expand(venv), "bin", "python")])
    return [
        name
        for name in names
        if any(import_status(python, name, timeout, subject.shell)["status"] == "ok" for python in pythons)
    ]


def with_essentials(checks: Sequence[str], require_gpu: bool) -> List[str]:
    """However few are asked for, the imports and a first use of the GPU run."""
    return [*checks, "import_torchvision", "matmul_gpu" if require_gpu else "start_gpu"] if checks else []


def observe(
    subject: Subject, facts: Facts, scope: Scope, progress: Progress, arrived: float
) -> Tuple[Observations, Dict[str, ImportReport]]:
    python, account, timeout = subject.python, subject.account, scope.timeout
    view = run_probe(python, probes.python_view, account=account, timeout=timeout).answer
    ours = environment_at(os.path.normpath(subject.shell.expand(scope.venv)))
    environment = ours if subject.venv else None
    # Where another Python is checked, it is still our environment that must match the variables.
    compared = view if environment or not ours else run_probe(ours.python, probes.python_view, account=account).answer
    lines = [*scope.requirements, *(ours.state["requirements"] if ours else [])]
    seen = visible(compared["path"], account) if compared else {}
    listed = _import_names(map(requirement_name, lines), seen, account) if compared is view else []
    extensions = _import_names(environment.state.get("extensions", []), seen, account) if environment else []
    own = seen if compared is view else visible(view["path"], account) if view else {}
    gpu_packages = _gpu_packages(scope, lines if compared is view else [], own, environment)
    required = [
        *_required(environment),
        *scope.packages,
        *extensions,
        *modules_of(filter(gpu_packages.get, gpu_packages)),
    ]
    names = list(
        dict.fromkeys([*required, *(["numpy"] if environment else _USUAL), *listed, *modules_of(gpu_packages)])
    )

    with meanwhile(lambda: holdings(ours, subject, timeout) if ours and scope.compares else None) as compare:
        computed = check_torch(python, account, timeout, scope.checks, scope.import_first, progress.checked)
        held = compare()
    is_usual = set(names) <= set(_USUAL)
    known = _already_imported(computed) if is_usual else {}
    order = "none" if known or not view else "unrelated"
    capability = facts["gpu"]["compute_capability"]
    imports = import_statuses(python, names, timeout, account, capability, order, known, extensions, progress.imported)
    start = next(check for check in computed["checks"] if check["name"] == GPU)
    no_gpu = None if start["status"] in ("passed", "warning") else (start["reason"] or "").partition(":")[0]
    is_cv2_meant = not (environment and environment.state["owned"]) or any(map(is_opencv, map(requirement_name, lines)))
    for check in itertools.chain(
        check_gpu_packages(subject, gpu_packages, own, imports, no_gpu, timeout),
        check_cv2(subject, own, is_cv2_meant, timeout) if facts["is_jetson"] else [],
        (check_command(command, subject, timeout) for command in filter(None, [scope.command])),
    ):
        computed["checks"].append(check)
        progress.checked(check, computed["torch"])
    failing = [name for name in names if imports[name]["status"] not in ("ok", "timeout")] if scope.service else []
    found: Observations = {
        "user": account.name,
        "python": {
            "executable": python,
            "version": view["version"] if view else None,
            "venv": view["venv"] if view else None,
        },
        "is_ours": environment is not None,
        "planned_cuda": environment.state.get("recipe", {}).get("cuda") if environment else None,
        "required": required,
        "listed": listed,
        "versions": described(seen) if compared else None,
        "flaws": _flaws(map(requirement_name, lines), seen, ours) if ours and scope.compares else {},
        "wanted_python": _release_of(scope.wanted_python, account),
        "markers": compared["markers"] if compared else {},
        "holdings": held,
        "service": subject.service.health() if subject.service else None,
        "working_in_a_shell": _working_in_a_shell(subject, failing, scope.venv, timeout),
        "computed": computed,
        "board": board_state(subject),
        "system": examine_system(facts, scope.system, scope.user or user_name(os.getuid()), scope.checks, timeout)
        if scope.system
        else None,
        "notes": subject.notes,
        "clock": [arrived, time.time()],
    }
    return found, imports


def examine(scope: Scope) -> Visit:
    arrived, facts = time.time(), scope.facts or detect(soc=scope.soc)
    scope = scope._replace(system=None) if facts["is_image"] else scope
    result: Visit = {"ansible_facts": {"jetson": facts}}
    if not facts["is_jetson"]:
        return result
    if scope.system and needs_root(scope.system):
        return {**result, "needs_root": True}
    try:
        subject = find_subject(scope.user, scope.python, scope.service, scope.venv, scope.venv_is_named)
    except NeedsRoot:
        return {**result, "needs_root": True}
    found, imports = observe(subject, facts, scope, Progress(), arrived)
    result["ansible_facts"]["jetson_imports"] = imports
    named = list(filter(None, [found["python"]["venv"]]))
    return {**result, "found": found, "environments": environments_of(found["user"], named) if scope.compares else []}

"""Running the checks: which ones, in which process, and what follows a failure."""

import contextlib
import os
import re
import shutil
import tempfile
import time
from typing import Callable, Dict, Iterator, List, NamedTuple, Optional, Sequence, Set, cast

from .._base.changes import read_text
from .._base.errors import Refusal
from .._base.typed import TypedDict
from .._process.account import Account
from .._process.child import require_python
from .._process.strays import ending_strays
from .._process.worker import Worker
from . import arithmetic as check_numbers
from . import build as check_build
from . import memory as check_memory
from . import table as check_table
from . import tools as check_tools
from . import vision as check_vision
from .table import CHECKS, GPU, IMPORT_FIRST, RELEASE_CACHE, run_check

MAX_NAMES, MAX_NAME_LENGTH, MAX_TIMEOUT = 100, 200, 86400
SOURCES = (check_tools, check_build, check_memory, check_numbers, check_vision, check_table)
# Where the driver, torch and their dependencies would leave files.
CACHE_VARIABLES = (
    *("TMPDIR", "XDG_CACHE_HOME", "CUDA_CACHE_PATH"),
    *("PYTORCH_KERNEL_CACHE_PATH", "TORCHINDUCTOR_CACHE_DIR", "TRITON_CACHE_DIR"),
)
MEMINFO = "/proc/meminfo"
AMPLE_FREE_KB = 2 << 20  # Starting CUDA and cuDNN can take over 1 GB.
_FAILED_ALLOCATION = re.compile(r"out of memory|ALLOC_FAILED|NVML_SUCCESS == r|NvMapMem\w*Alloc", re.IGNORECASE)
_KEPT_LINES = 6


class Result(NamedTuple):
    status: str
    reason: Optional[str] = None
    known_failure: Optional[str] = None
    seconds: float = 0.0

    @property
    def worked(self) -> bool:
        return self.status in ("passed", "warning")

    def named(self, name: str) -> "CheckResult":
        status, reason, known_failure, seconds = self
        return {"name": name, "status": status, "reason": reason, "known_failure": known_failure, "seconds": seconds}


class CheckResult(TypedDict):
    name: str
    status: str
    reason: Optional[str]
    known_failure: Optional[str]
    seconds: float


class TorchFacts(TypedDict):
    version: Optional[str]
    path: Optional[str]
    torchvision: Optional[str]
    cuda: Optional[str]
    cudnn: Optional[str]
    gpu: Optional[str]
    gpu_arch: Optional[str]
    gpu_archs: Optional[List[str]]
    magma: Optional[str]
    magma_library: Optional[str]
    openblas: Optional[str]
    openblas_core: Optional[str]


FACTS = tuple(TorchFacts.__annotations__)


class Computed(TypedDict):
    checks: List[CheckResult]
    torch: TorchFacts


def _names(option: str, given: Sequence[str]) -> List[str]:
    if len(given) > MAX_NAMES or any(len(name) > MAX_NAME_LENGTH for name in given):
        raise Refusal(f"{option} takes at most {MAX_NAMES} names of at most {MAX_NAME_LENGTH} characters.")
    return [name.strip() for name in given if name.strip()]


def select(asked: Sequence[str], has_imports: bool) -> List[str]:
    """The checks that were asked for and those that they need, in running order."""
    chosen = set() if asked else {name for name, check in CHECKS.items() if not check.after_imports}
    for word in asked:
        name = word.lower().replace("-", "_")
        meant = {name, f"{name}_cpu", f"{name}_gpu"}.intersection(CHECKS)
        if not meant:
            raise Refusal(f"There is no check named {word!r}. Choose among: {', '.join(CHECKS)}.")
        chosen |= meant
    if has_imports:
        devices = [device for device in ("cpu", "gpu") if f"training_{device}" in chosen] or ["cpu", "gpu"]
        chosen |= {f"training_after_imports_{device}" for device in devices}
    if "magma" in chosen:
        chosen.add(GPU)  # It helps, but is not needed.
    chosen |= {need for name in chosen for need in CHECKS[name].needs}
    return [name for name in CHECKS if name in chosen]


def chosen_checks(checks: Sequence[str], import_first: Sequence[str]) -> List[str]:
    imports = _names("import_first", import_first)
    for module in imports:
        if not all(part.isidentifier() for part in module.split(".")):
            raise Refusal(f"import_first has {module!r}. Give names as they follow 'import', such as cv2 or PIL.Image.")
    return select(_names("checks", checks), bool(imports))


def _has_memory_to_spare() -> bool:
    """Free memory, and not what is "available": that counts the page cache."""
    free = re.search(r"^MemFree:\s*(\d+)", read_text(MEMINFO) or "", re.MULTILINE)
    return bool(free and int(free.group(1)) >= AMPLE_FREE_KB)


def with_output(reason: Optional[str], output: str) -> str:
    """The driver prints its side of a failure, often well before the end, and raises none of it."""
    lines = [line[:300] for line in dict.fromkeys(map(str.strip, output.splitlines())) if line]
    drivers = [line for line in lines if re.search(r"Nv(Map|Rm)", line)]
    kept = dict.fromkeys([*drivers[:_KEPT_LINES], *lines[-_KEPT_LINES:]])
    return "\n".join([reason or "", *(line for line in kept if line not in (reason or ""))])


class Session:
    """Checks share one process until it dies or can no longer be trusted."""

    def __init__(self, start: Callable[[], Worker], timeout: float, imports: List[str]) -> None:
        self.results: Dict[str, Result] = {}
        self.facts = cast(TorchFacts, dict.fromkeys(FACTS))
        self._start, self._timeout, self._imports = start, timeout, imports
        self._worker: Optional[Worker] = None
        self._done_here: Set[str] = set()

    def close(self) -> None:
        if self._worker:
            self._worker.close()
        self._worker, self._done_here = None, set()

    def _ask(self, name: str) -> Result:
        began = time.monotonic()
        try:
            self._worker = self._worker or self._start()
        except OSError as error:
            return Result("failed", f"Python cannot be run: {error}")
        outcome = self._worker.ask(name, self.facts, self._imports, timeout=self._timeout)
        seconds = round(time.monotonic() - began, 3)
        if outcome.answer is None:
            self.close()
            cause = "process-killed-out-of-memory" if outcome.signal == "SIGKILL" else None
            return Result("failed", with_output(outcome.problem, outcome.output), cause, seconds)
        self._done_here.add(name)
        facts = outcome.answer.pop("facts")
        if IMPORT_FIRST not in self._done_here:
            self.facts = facts
        result = Result(seconds=seconds, **outcome.answer)
        if result.status == "failed" or (name == GPU and result.status == "skipped"):
            result = result._replace(reason=with_output(result.reason, outcome.output))
        if result.status == "failed" and self._spoils_process(name, result.reason or ""):
            self.close()
        return result

    def _spoils_process(self, name: str, reason: str) -> bool:
        """After many CUDA errors, every later call in the process fails too."""
        if IMPORT_FIRST in self._done_here or name not in CHECKS:
            return True
        return CHECKS[name].device == "cuda" or bool(re.search(r"CUDA error|cuda runtime error", reason))

    def _blocked(self, name: str) -> Optional[Result]:
        for need in CHECKS[name].needs:
            result = self.results[need]
            if not result.worked:
                return Result("skipped", result.reason if result.status == "skipped" else f"{need} failed")
        return None

    def _run_shared(self, name: str) -> Result:
        for need in CHECKS[name].needs:
            if need not in self._done_here:
                again = self._ask(need)
                if not again.worked:  # It worked before. Blame it, and spare the other checks the same wait.
                    self.results[need] = again._replace(status="failed", reason=f"In a new process: {again.reason}")
                    return Result("skipped", f"{need} failed")
        return self._ask(name)

    def _run_after_imports(self, name: str) -> Result:
        if not self._imports:
            return Result("skipped", "import_first names no module")
        if IMPORT_FIRST not in self._done_here:
            self.close()
        for step in (IMPORT_FIRST, *CHECKS[name].needs):
            if step not in self._done_here:
                result = self._ask(step)
                if not result.worked:
                    reason = f"With {', '.join(self._imports)} imported first, {step} failed: {result.reason}"
                    return result._replace(status="failed", reason=reason)
        return self._ask(name)

    def run(self, name: str) -> None:
        run = self._run_after_imports if CHECKS[name].after_imports else self._run_shared
        blocked, before = self._blocked(name), dict(self.results)
        uses_gpu = not blocked and CHECKS[name].device == "cuda"
        if uses_gpu and name == GPU and self.facts["cuda"] and not _has_memory_to_spare():
            self._ask(RELEASE_CACHE)
        self.results[name] = blocked or run(name)
        failures = [each for key, each in self.results.items() if each is not before.get(key) and not each.worked]
        if uses_gpu and any(_FAILED_ALLOCATION.search(each.reason or "") for each in failures):
            self.close()
            self._ask(RELEASE_CACHE)
            self.results = before
            self.results[name] = run(name)


@contextlib.contextmanager
def throwaway_caches(account: Optional[Account]) -> Iterator[Dict[str, str]]:
    folder = tempfile.mkdtemp(prefix="jetson-check-")
    try:
        if account and os.getuid() == 0:
            os.chown(folder, account.uid, account.gid)
        yield {"PYTHONDONTWRITEBYTECODE": "1", **dict.fromkeys(CACHE_VARIABLES, folder)}
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def check_torch(
    python: str,
    account: Optional[Account],
    timeout: float,
    checks: Sequence[str],
    import_first: Sequence[str],
    on_result: Callable[[CheckResult, TorchFacts], None] = lambda check, torch: None,
) -> Computed:
    require_python(python)
    if not 0 < timeout <= MAX_TIMEOUT:
        raise Refusal(f"timeout is {timeout:g}. Give a positive number of seconds, at most {MAX_TIMEOUT}.")
    imports, names = _names("import_first", import_first), chosen_checks(checks, import_first)
    if account:
        account.require_reachable()
    with throwaway_caches(account) as variables:
        session = Session(lambda: Worker(python, SOURCES, run_check, account, variables), timeout, imports)
        with ending_strays(), contextlib.closing(session):
            for name in names:
                session.run(name)
                on_result(session.results[name].named(name), session.facts)
    return {"checks": [session.results[name].named(name) for name in names], "torch": session.facts}


def check_in(
    shell: Sequence[str], remove: Callable[[], object], python: str, timeout: float, names: Sequence[str]
) -> Computed:
    """In a container, which outlives the command that started it until remove is called."""

    def start() -> Worker:
        remove()
        return Worker(python, SOURCES, run_check, None, {}, shell)

    session = Session(start, timeout, [])
    try:
        for name in names:
            session.run(name)
    finally:
        session.close()
        remove()
    return {"checks": [session.results[name].named(name) for name in names], "torch": session.facts}

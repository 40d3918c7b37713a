"""Whether a board passed, from what was run on it."""

import re
from typing import (
    Any,
    Dict,
    Iterator,
    List,
    Mapping,
    NamedTuple,
    Optional,
    Sequence,
)

from .._base.names import is_within
from .._checks.import_results import ImportReport
from .._checks.session import CheckResult
from .._checks.table import GPU, TORCH, VISION
from .._examination.examination import CheckedPython, Observations
from .._explain.board import Board, Interpreter
from .._facts.detect import Facts
from .._formats.distributions import PAIR
from .board_checks import board_checks
from .conformity import Wishes, conformity
from .findings import Finding, computed_finding
from .system_checks import system_checks

_PROOF_OF_GPU_CODE = {"torch": GPU, "torchvision": "nms_gpu"}
# A listed package that raises anything else may only lack its display, its camera or its permissions.
_IS_BROKEN = re.compile(
    r"(Import|ModuleNotFound|Syntax|Attribute|Type|Name)Error|OSError.*(librar|shared object|symbol)|.*binary incompat"
    r"|it (exited|was killed)|RuntimeError.*([Tt]orch|[Vv]ersion|operator|compiled)",
    re.DOTALL,
)
_IN_AN_IMAGE = "This is an image, so neither a GPU nor a board was checked. Run site.yml on a board that boots it."
_LACKS_A_DISPLAY = re.compile(r"(?i:\b(open|connect to|no|bad) (the )?(X )?display\b)|\bDISPLAY\b")


def board_of(facts: Facts, python: CheckedPython, is_ours: bool) -> Board:
    """The advice for a Jetson is none for another machine."""
    interpreter = Interpreter(python["executable"], python["version"], bool(python["venv"]) and not is_ours)
    return Board(facts if facts["is_jetson"] is not False else None, interpreter)


class Examination(NamedTuple):
    facts: Facts
    imports: Mapping[str, ImportReport]
    found: Observations
    visit: Optional[Sequence[float]]  # The controller's clock before and after.
    require_gpu: bool
    wishes: Optional[Wishes] = None  # None where only the checks themselves count.

    @property
    def _checks(self) -> Dict[str, CheckResult]:
        return {check["name"]: check for check in self.found["computed"]["checks"]}

    def _worked(self, name: str) -> bool:
        return name in self._checks and self._checks[name]["status"] in ("passed", "warning")

    def _alarm_for(self, package: str) -> str:
        return "failed" if package in self.found["required"] else "warning"

    @property
    def _alarm_for_cpu_build(self) -> str:
        """Where no GPU is required, a CPU-only build fails only in an environment that was given a CUDA one."""
        if self.require_gpu or self.found["planned_cuda"] not in (None, "none"):
            return "failed"
        return "skipped" if self.found["planned_cuda"] == "none" else "warning"

    def _import(self, name: str) -> Finding:
        tried, check = self.imports[name], f"import_{name}"
        if tried["status"] == "ok":
            for order in tried["import_order"]:
                reason = f"{name} imports alone, but not after {', '.join(order['after'])}: {order['error']}"
                return Finding(check, "warning", reason)
            return Finding(check, "passed", tried["version"])
        reason = f"{name} does not import ({tried['status']}): {tried['error']}"
        reason += "".join(f"\nIt does import after {', '.join(order['after'])}." for order in tried["import_order"])
        is_absent, looked_closer = tried["status"] == "missing", self._checks.get(check)
        alarm = "failed" if name in PAIR and not is_absent else self._alarm_for(name)
        error = tried["error"] or ""
        if name in self.found["listed"] and _IS_BROKEN.match(error) and not _LACKS_A_DISPLAY.search(error):
            alarm = "failed"
        if name in self.found["working_in_a_shell"]:
            reason += "\nIt does import for the same user outside the service."
            return Finding(check, alarm, reason, "service-lacks-shell-environment")
        if looked_closer and looked_closer["known_failure"]:
            return Finding(check, alarm, f"{reason}\n{looked_closer['reason']}", looked_closer["known_failure"])
        return Finding(check, alarm, reason, "package-not-installed" if is_absent and name != "torch" else None)

    def _copies(self, name: str) -> Iterator[Finding]:
        """An environment's own copy is meant to win over the system's."""
        copies, venv = self.imports[name]["duplicates"], self.found["python"]["venv"]
        if not copies:
            return
        own = [copy for copy in copies if venv and is_within(copy["path"], venv)]
        winner, *hidden = (f"{copy['path']} ({copy['version'] or 'no version'})" for copy in copies)
        reason = f"{winner} hides {', '.join(hidden)}"
        if own and own[0]["wins"]:
            yield Finding(f"copies_{name}", "passed", reason)
        else:
            yield Finding(f"copies_{name}", "failed" if own else "warning", reason, "user-site-or-wrong-interpreter")

    def _gpu_code(self, name: str) -> Iterator[Finding]:
        tried, check = self.imports[name], f"gpu_code_{name}"
        verdict, arch = tried["gpu_verdict"], self.facts["gpu"]["arch"]
        reason = f"{name} has code for {', '.join(tried['gpu_archs'] or ['no GPU'])}, and this GPU is {arch}"
        if verdict == "exact" or (verdict and self._worked(_PROOF_OF_GPU_CODE.get(name, ""))):
            yield Finding(check, "passed", reason if verdict == "exact" else f"{reason}, but its kernels ran")
        elif verdict == "unproven":
            yield Finding(check, "skipped", f"{reason}; only running its kernels would tell")
        elif verdict == "unknown":
            yield Finding(check, "skipped", f"{name}'s libraries could not all be read: {tried['unreadable'][0]}")
        elif verdict == "none":
            cause = "torch-lacks-board-architecture" if name == "torch" else "extension-no-kernel-image"
            yield Finding(check, self._alarm_for_cpu_build if name in PAIR else self._alarm_for(name), reason, cause)
        elif verdict and name == "torchvision" and self.found["computed"]["torch"]["cuda"]:
            yield Finding(check, "warning", reason, "torchvision-built-without-cuda")

    def _cuda_build(self) -> Finding:
        torch = self.found["computed"]["torch"]
        if not torch["version"]:
            return Finding("cuda_build", "skipped", "torch does not import")
        if torch["cuda"]:
            return Finding("cuda_build", "passed", f"CUDA {torch['cuda']}")
        reason = f"torch {torch['version']} was built without CUDA"
        return Finding("cuda_build", self._alarm_for_cpu_build, reason, "pypi-cpu-wheel-installed")

    def _computed(self) -> Iterator[Finding]:
        for check in self.found["computed"]["checks"]:
            tried = self.imports.get(check["name"][len("import_") :])
            is_said = check["status"] == "passed" or not (tried and tried["status"] == "ok")
            if not (check["name"] in (TORCH, VISION) and is_said):  # By the package's own finding.
                yield computed_finding(check, self.require_gpu, self._worked(TORCH), self.gpu() == "passed")

    def findings(self) -> List[Finding]:
        packages = [
            finding
            for name in self.imports
            for finding in (self._import(name), *(self._copies(name) if name in PAIR else ()), *self._gpu_code(name))
        ]
        computed = {finding.name: finding for finding in self._computed()}
        needs_gpu = self.require_gpu and bool(self.found["computed"]["torch"]["cuda"])
        is_jetson = self.facts["is_jetson"] is not False
        board = board_checks(self.found, self.facts, self.visit, self._worked(GPU), needs_gpu) if is_jetson else []
        board = [Finding("image", "warning", _IN_AN_IMAGE)] if self.facts.get("is_image") else board
        system = self.found["system"] if self.wishes else None
        return [
            *(each for each in packages if each.name not in computed),
            self._cuda_build(),
            *computed.values(),
            *(conformity(self.found, self.wishes, self.facts["cuda"]["toolkits"]) if self.wishes else []),
            *board,
            *(
                system_checks(system, self.facts, self.wishes.system, self.require_gpu)
                if system and self.wishes
                else []
            ),
        ]

    def gpu(self) -> str:
        statuses = {check["status"] for check in self.found["computed"]["checks"] if check["name"].endswith("_gpu")}
        if self._worked(GPU):
            return "failed" if "failed" in statuses else "passed"
        return "failed" if self.require_gpu or "failed" in statuses else "skipped"

    def record(self) -> Dict[str, Any]:
        """The board's entry in the report."""
        board = self.found["board"]
        known = board_of(self.facts, self.found["python"], self.found["is_ours"])
        return {
            "user": self.found["user"],
            "python": self.found["python"],
            "notes": self.found["notes"],
            "power_mode": self.facts["power"]["mode"],
            "pending_power_mode": self.facts["power"]["pending_mode"],
            "free_bytes": board["free_bytes"],
            "disk_swap_bytes": board["disk_swap_bytes"],
            "zram_bytes": board["zram_bytes"],
            "gpu": self.gpu(),
            "torch": self.found["computed"]["torch"],
            "packages": self.imports,
            "checks": [finding.explained(known) for finding in self.findings()],
        }

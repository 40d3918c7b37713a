"""One line of a board's report: a check, how it ended, and why."""

from typing import Dict, List, NamedTuple, Optional, Sequence

from .._base.addresses import without_secrets
from .._base.typed import TypedDict
from .._checks.session import CheckResult
from .._checks.table import GPU
from .._explain.board import Board
from .._explain.explain import explain, known_failure

ALARMS = ("failed", "warning")
_EXPLAINED_CHARACTERS = 100_000


class ReportedCheck(TypedDict):
    name: str
    status: str
    reason: Optional[str]
    causes: List[Dict[str, str]]
    seconds: Optional[float]


class Finding(NamedTuple):
    name: str
    status: str  # passed, warning, failed or skipped
    reason: Optional[str] = None
    cause: Optional[str] = None  # A known failure, where the check itself can tell.
    seconds: Optional[float] = None

    def explained(self, board: Board) -> ReportedCheck:
        causes = []
        if self.status in ALARMS:
            causes = [known_failure(self.cause, board)] if self.cause else []
            text = (self.reason or "")[-_EXPLAINED_CHARACTERS:]
            causes += [other for other in explain(text, board, is_from_a_check=True) if other["id"] != self.cause]
        return {
            "name": self.name,
            "status": self.status,
            "reason": self.reason and without_secrets(self.reason),
            "causes": causes,
            "seconds": self.seconds,
        }


def computed_finding(check: CheckResult, require_gpu: bool, torch_imports: bool, gpu_passed: bool = False) -> Finding:
    name, status, reason = check["name"], check["status"], check["reason"]
    if name == GPU and status == "skipped" and require_gpu and torch_imports:
        status, reason = "failed", f"No GPU operation succeeded: {reason}"
    elif name == GPU and gpu_passed:
        status = "passed"  # It warns of a GPU that torch does not list, and the kernels have now run.
    elif name.endswith("_gpu") and status == "failed" and not require_gpu:
        status = "warning"
    return Finding(name, status, reason, check["known_failure"], check["seconds"])


def status_of(checks: Sequence[ReportedCheck]) -> str:
    """Green means it ran: a board that was never verified has not passed."""
    statuses = {check["status"] for check in checks}
    return next((alarm for alarm in ALARMS if alarm in statuses), "passed" if statuses else "not_checked")

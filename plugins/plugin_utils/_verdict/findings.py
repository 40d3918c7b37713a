"""One line of a board's report: a check, how it ended, and why."""

from typing import NamedTuple, TypedDict

from ...module_utils._base.addresses import without_secrets
from ...module_utils._facts.detect import Facts
from .explain import explain, known_failure

ALARMS = ("failed", "warning")
_EXPLAINED_CHARACTERS = 100_000


class ReportedCheck(TypedDict):
    name: str
    status: str
    reason: str | None
    causes: list[dict[str, str]]
    seconds: float | None


class Finding(NamedTuple):
    name: str
    status: str  # passed, warning, failed or skipped
    reason: str | None = None
    cause: str | None = None  # A known failure, where the check itself can tell.
    seconds: float | None = None

    def explained(self, facts: Facts | None) -> ReportedCheck:
        causes = []
        if self.status in ALARMS:
            causes = [known_failure(self.cause, facts)] if self.cause else []
            text = (self.reason or "")[-_EXPLAINED_CHARACTERS:]
            causes += [other for other in explain(text, facts, is_from_a_check=True) if other["id"] != self.cause]
        return {
            "name": self.name,
            "status": self.status,
            "reason": self.reason and without_secrets(self.reason),
            "causes": causes,
            "seconds": self.seconds,
        }

"""What one run knows of one board, from task to task.

It is a file and no variable, because Ansible overwrites the variable of a task that it skips.
"""

import contextlib
import pickle
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...module_utils._apt.converge import AptResult
from ...module_utils._base.changes import Change
from ...module_utils._base.errors import Refusal
from ...module_utils._builder.folder import BuildResult
from ...module_utils._examination.environments import FoundEnvironment
from ...module_utils._examination.examination import Scope
from ...module_utils._install.early import Opened
from ...module_utils._model.plan import BuildLine, Plan
from ...module_utils._model.system import Claim, Parcel
from ...module_utils._survey.rerun import Revisit
from .._catalog.files import File
from .._catalog.requirements import Packages
from .._plan import going_back
from .._plan.knowledge import Knowledge
from .._store.store import digest_of


@dataclass
class Foreseen:
    """What the survey's visit has also found, for the plan of the last run that had nothing to do."""

    plan: Plan
    scope: Scope | None
    found: Revisit
    clock: tuple[float, float]  # The controller's, around that visit.


@dataclass
class Planning:
    """A plan, and how far preflight has come with it."""

    key: str  # Of the variables that it was made for.
    knowledge: Knowledge
    plan: Plan
    refusal: str | None
    is_new_torch: bool
    is_privileged: bool  # Root did the survey.
    files: Sequence[File] = ()  # What it needs from the store.
    apt: AptResult | None = None  # The simulated install.
    claims: list[Claim] | None = None  # Once the steps are vetted.
    lacks_images: bool = False
    is_cleared: bool = False
    is_settled: bool = False  # No step would change anything.
    foreseen: Foreseen | None = None
    early_bytes: int = 0  # What was sent early takes, of the space that the survey found free.

    @property
    def foreseen_for_its_plan(self) -> Foreseen | None:
        return self.foreseen if self.foreseen and self.foreseen.plan == self.plan else None


@dataclass
class Round:
    """One round of builds."""

    line: BuildLine
    builder: str | None  # None where the store has the result.
    results: list[BuildResult] = field(default_factory=list)


@dataclass
class Record:
    planning: Planning | None = None
    changes: list[Change] = field(default_factory=list)  # Made, or in check mode foreseen.
    # By step, from the last time that it ran.
    flags: dict[str, str | None] = field(default_factory=dict)
    has_changed: dict[str, bool] = field(default_factory=dict)
    has_new_apt: dict[str, bool] = field(default_factory=dict)
    resolved: Packages = field(default_factory=dict)  # What pip has shown to need a GPU package.
    parcels: dict[tuple[str, str], Parcel] = field(default_factory=dict)  # The images that this run has fetched.
    early: Opened | None = None  # Files were sent before the board was cleared, and no install has taken them over.
    queue: list[str] = field(default_factory=list)  # The keys of the builds that this role runs.
    round: Round | None = None
    last_change: going_back.Change = None  # It outlasts the plan, for the later batches of a rollback.
    has_gone_back: bool = False
    has_torch: bool = True  # After going back.
    needs_root: bool = False  # The checks could not start without.
    examined: dict[str, Any] = field(default_factory=dict)  # The board's entry in the report.
    awaits_verdict: bool = False  # Otherwise that entry is from an earlier check.
    environments: list[FoundEnvironment] = field(default_factory=list)
    removals: list[str] = field(default_factory=list)  # The steps that an uninstall's tags have chosen.
    failure: str | None = None
    is_off: bool = False  # It did not answer, and jetson_skip_unreachable lets the others go on.

    @contextlib.contextmanager
    def marking(self, **fields: Any) -> Iterator[None]:
        """The changes that are made within it get these values."""
        start = len(self.changes)
        try:
            yield
        finally:
            self.changes[start:] = [change._replace(**fields) for change in self.changes[start:]]

    @property
    def current(self) -> Planning:
        if self.planning is None:
            raise Refusal("An earlier task failed, so there is no plan for this board. Put that right and run again.")
        return self.planning

    @property
    def builds(self) -> list[BuildLine]:
        return self.planning.plan.builds if self.planning else []


def _file(run_folder: str, board: str) -> Path:
    """The folder is the run's own: no other user can enter it, and Ansible removes it at the end."""
    return Path(run_folder, f"jetson-{digest_of(board)[:32]}.record")


def load(run_folder: str, board: str) -> Record:
    file = _file(run_folder, board)
    return pickle.loads(file.read_bytes()) if file.exists() else Record()


def save(run_folder: str, board: str, record: Record) -> None:
    """In one move, since other boards' workers read it."""
    new = _file(run_folder, board).with_suffix(".new")
    new.write_bytes(pickle.dumps(record))
    new.replace(_file(run_folder, board))

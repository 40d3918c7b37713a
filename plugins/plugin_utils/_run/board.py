"""All that the drivers know of Ansible."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Concatenate, NamedTuple, ParamSpec, Protocol, TypeVar

from ...module_utils._base.changes import Change, Changes
from ...module_utils._base.errors import Refusal
from ...module_utils._model.places import Room
from .._catalog.files import File
from .._settings.variables import Settings
from .record import Record

P = ParamSpec("P")
R = TypeVar("R")


class BusyError(Refusal):
    """The board is not this run's to look at or to change."""


class Tags(NamedTuple):
    """Those of the command line."""

    chosen: Sequence[str] = ("all",)
    skipped: Sequence[str] = ()

    def leave_out(self, role: str) -> bool:
        """preflight alone speaks for every role."""
        return role in self.skipped or {"all", "tagged", "preflight", role}.isdisjoint(self.chosen)


class Board(Protocol):
    """One board, during one task. A call's function runs there, and its Refusal is raised here."""

    name: str
    record: Record
    playbook: str | None  # Which of ours, such as site. None in someone else's play.

    @property
    def settings(self) -> Settings: ...

    @property
    def settings_key(self) -> str:
        """It changes with any of the variables."""

    @property
    def run_id(self) -> str: ...

    @property
    def check_mode(self) -> bool: ...

    @property
    def is_privileged(self) -> bool: ...

    @property
    def is_the_controller(self) -> bool: ...

    @property
    def tags(self) -> Tags: ...

    @property
    def is_whole_site(self) -> bool:
        """This is site.yml for real, with no tag chosen or skipped."""

    @property
    def has_changed(self) -> bool:
        """In this task."""

    def look(self, function: Callable[P, R], *values: P.args, **named: P.kwargs) -> R:
        """Calls a function that only reads, once no other run is changing the board."""

    def change(self, function: Callable[Concatenate[Changes, P], R], *values: P.args, **named: P.kwargs) -> R:
        """Calls a function in this run's turn."""

    def aside(self, function: Callable[P, R], *values: P.args, **named: P.kwargs) -> R:
        """Calls a function that does not disturb another run, nor is disturbed by one."""

    def persistently(self, call: Callable[[], R], advice: str) -> R:
        """Tries again where the connection is lost. advice goes with the last such error."""

    def simulating(self) -> AbstractContextManager[None]:
        """Within it, calls are made in check mode, and what they would change is no change of this task's."""

    def sender(self, python: str | None = None) -> Callable[[Path, str], None]:
        """A function that puts a file on the board. Another thread may use it. That Python unpacks a wheel."""

    def streamer(self, python: str | None) -> Callable[[Iterable[bytes], str], None] | None:
        """As sender, for a file that is not whole yet. It fails silently. None where the connection cannot do it."""

    def set_facts(self, facts: Mapping[str, Any]) -> None:
        """Those of an answer that an earlier task has fetched."""

    def fetch(self, remote: str, local: Path, size: int | None = None) -> None: ...

    def hand_over(self, name: str, text: str) -> str:
        """Puts text that must stay out of a call's logged arguments on the board, and returns its path."""

    def records(self, of_whole_play: bool = False) -> Mapping[str, Record]:
        """Of the boards that are still in this batch, by name."""

    def login(self) -> str: ...

    def python_archive(self) -> File: ...

    def oldest_python(self) -> str: ...

    def filling(self, name: str, room: Room, total: int | None) -> AbstractContextManager[None]:
        """Within it, a long call shows how many bytes it has written to that filesystem."""

    def collecting(self, name: str, folders: Sequence[str]) -> AbstractContextManager[None]:
        """The same for what it has downloaded into these."""

    def once(self, key: str, work: Callable[[], R]) -> R:
        """Work on the controller that the first board of a run does for all."""

    def announce(self, change: Change) -> None:
        """One that no call has reported."""

    def say(self, text: str) -> None: ...

    def warn(self, text: str) -> None: ...

    def report(self, **entries: Any) -> None:
        """For the closing table and the report."""

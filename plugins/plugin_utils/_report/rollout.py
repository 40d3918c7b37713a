"""What a rollout has left undone, and how to finish it."""

import contextlib
import hashlib
import shlex
import time
from collections.abc import Sequence
from pathlib import Path

from ...module_utils._base.changes import write_atomically
from .changes import DRIFT
from .fleet import LEFT_OUT, FleetReport, result_of
from .table import MOST_NAMES, names_of

_LIMIT_FILE_SECONDS = 30 * 86400
SKIPPED = "It is off or out of reach, and was skipped."


def why_left_out(failed: Sequence[str], unreachable: Sequence[str]) -> str:
    causes = [f"{names_of(failed)} failed"] * bool(failed) + [f"{names_of(unreachable)} could not be reached"] * bool(
        unreachable
    )
    way_out = " To go on past boards that are off, set jetson_skip_unreachable." * bool(unreachable)
    return f"{LEFT_OUT} {' and '.join(causes) or 'the run ended'} in an earlier batch.{way_out}"


def _with_result(report: FleetReport, *results: str) -> list[str]:
    return [board["name"] for board in report["boards"] if result_of(board, report["playbook"], False) in results]


def _unfinished(report: FleetReport) -> list[str]:
    return _with_result(report, "failed", "unreachable", "left out", "differs")


def _limit_file(text: str, folder: Path) -> Path:
    """It is named by its contents, so that no other run changes what a printed command does."""
    for old in folder.glob("unfinished-????????.txt"):
        if old.stat().st_mtime < time.time() - _LIMIT_FILE_SECONDS:
            old.unlink()
    file = folder / f"unfinished-{hashlib.sha256(text.encode()).hexdigest()[:8]}.txt"
    write_atomically(str(file), text)
    return file


def _limit(boards: Sequence[str], folder: Path | None) -> str:
    if folder and len(boards) > MOST_NAMES:
        with contextlib.suppress(OSError):
            return "--limit " + shlex.quote("@" + str(_limit_file("\n".join([*boards, ""]), folder)))
    # Without a comma, Ansible splits at spaces.
    return "--limit " + shlex.quote(",".join(boards) + "," * (len(boards) == 1 and " " in boards[0]))


def closing_lines(report: FleetReport, folder: Path | None) -> list[str]:
    """folder is where the report was written. A run on one board needs no limit."""
    boards = _unfinished(report)
    if report["playbook"] == DRIFT:
        return (
            [f"To bring them in step, run site.yml with {_limit(boards, folder)}"]
            if _with_result(report, "differs")
            else []
        )
    is_all = len(boards) == len(report["boards"]) == 1
    return [f"To finish, run this again with {_limit(boards, folder)}"] if boards and not is_all else []

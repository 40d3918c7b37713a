"""Which restore point a rollback uses on one board. It undoes one change, and only where that change was made."""

from collections.abc import Sequence

from packaging.version import Version

from ...module_utils._base.versions import numbers
from ...module_utils._environment.restore_point import KINDS, PACKAGES, PENDING, PREVIOUS, LastChange
from ...module_utils._survey.model import Venv

EARLIER = "jetson_rollback_earlier"
Change = LastChange | None  # None for a board with no change on record.


def _is_part_of_the_last(own: Change, fleet: Sequence[Change]) -> bool:
    """One upgrade may be made in several runs, as with --limit, which then ask for the same."""
    known = [change for change in [own, *fleet] if change]
    if own is None or not known:
        return not known
    run = max(known, key=lambda change: int(change["at"]))["run"]
    return own["wish"] in [change["wish"] for change in known if change["run"] == run]


def _still_awaits(wanted: Version | None, venv: Venv) -> bool:
    """The variables name a newer torch than the board has or had. That tells even where the upgraded boards are off."""
    had = [point.versions.get("torch") for point in venv.restore_points.values()]
    known = list(filter(None, [venv.packages["torch"].version if "torch" in venv.packages else None, *had]))
    return bool(wanted and known) and all(numbers(each) < numbers(str(wanted)) for each in known)


def point_to_use(
    venv: Venv, fleet: Sequence[Change], goes_earlier: bool, wanted: Version | None
) -> tuple[str | None, str]:
    """Its name, or else why the board stays as it is."""
    points, own = venv.restore_points, venv.state.get("last_change")
    if unfinished := [name for name, point in points.items() if name == PENDING or point.is_restoring]:
        return unfinished[0], ""
    oldest_first = [name for name in reversed(KINDS) if name in points]
    if not oldest_first:
        return None, f"{venv.path} has no restore point, so it stays as it is. An upgrade makes one, for one use."
    if goes_earlier:
        return oldest_first[-1], ""
    further = f"To go back to its own restore point all the same, add -e {EARLIER}=true."
    if all("torch" not in point.versions for point in points.values()):
        return None, f"Going back would remove torch, which came with the last change, so it stays as it is. {further}"
    if not _is_part_of_the_last(own, fleet) or _still_awaits(wanted, venv):
        return None, f"The last upgrade did not reach this board, so it stays as it is. {further}"
    for name in (PACKAGES, PREVIOUS):
        if name in points and points[name].change == own:
            return name, ""
    return None, f"No upgrade is left to undo here: the last one failed, or was undone. It stays as it is. {further}"

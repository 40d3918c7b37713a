"""The way back from a change: made before it, and used or put away after it."""

import os
import zipfile
from typing import Any, Dict, List, Mapping, Optional, Sequence, Set

from ._changes import Changes
from ._distributions import PAIR, is_whole, recorded_files, wheel_identity
from ._guard import OPENCV_PACKAGES
from ._import_watch import at_stake, watched_imports
from ._inventory import described, python_view, visible
from ._libraries import library_folders
from ._restore_point import PACKAGES, PENDING, PREVIOUS, REPAIR, RestorePoint
from ._staging import Staging
from ._torch_record import publish
from ._torch_target import Target
from ._venv import Environment


def _overwritten(environment: Environment, wheels: Sequence[str]) -> List[str]:
    """Packages that have a file of the same name as one of these wheels, as the OpenCV packages do."""
    incoming: Set[str] = set()
    for path in wheels:
        with zipfile.ZipFile(path) as wheel:
            incoming.update(member.filename for member in wheel.infolist() if member.file_size)
    present = environment.distributions()
    return [name for name, found in present.items() if not incoming.isdisjoint(recorded_files(found))]


def _kind(target: Target, hashes: Mapping[str, str]) -> Optional[str]:
    """What a change is to going back. hashes has the new file of each package. None where nothing sound is replaced."""
    state, present = target.environment.state, target.environment.distributions()

    def is_repair(name: str) -> bool:
        record = state["packages"].get(name) or state["installed"].get(name) or {}
        is_fallback = name == "torchvision" and "torch" not in hashes and state.get("trial", {}).get("problem")
        return bool(record.get("sha256") == hashes[name] or (is_fallback and record and "built_for" not in record))

    replaced = [name for name in hashes if name in present]
    wanted = [name for name in replaced if not is_repair(name)]
    if set(wanted) & set(PAIR):
        return PREVIOUS
    drops_a_library = set(library_folders(target.environment)) - set(target.library_folders())
    if drops_a_library or any(is_whole(present[name]) for name in wanted):
        return PACKAGES
    return REPAIR if any(is_whole(present[name]) for name in replaced) else None


def make_point(target: Target, files: Mapping[str, Dict[str, Any]], removed: Sequence[str]) -> None:
    """files are the wheels that are about to be installed, by their paths."""
    environment, wish = target.environment, target.plan["undo"]
    hashes = {wheel_identity(os.path.basename(path))[0]: file["sha256"] for path, file in files.items()}
    with target.account.acting():
        changing = list(dict.fromkeys([*hashes, *_overwritten(environment, list(files))]))
        kind = _kind(target, hashes)
        if set(library_folders(environment)) != set(target.library_folders()):
            changing.append("torch")
    modules = at_stake(environment, changing, target.plan["requirements"], removed)
    imported = [name for name, problem in watched_imports(environment, modules, wish["timeout"]).items() if not problem]
    about = {"passed": wish["passed"], "imported": imported, "kind": kind, "change": wish["change"]}
    is_first = "torch" not in environment.distributions()
    with target.account.acting():
        RestorePoint(environment, PENDING).make([*changing, *removed, *OPENCV_PACKAGES], about)
    environment.state.update({} if is_first else {"last_change": wish["change"]})


def accept(environment: Environment, timeout: float) -> Dict[str, Any]:
    """Keeps the pending change, unless something no longer imports."""
    place = RestorePoint(environment, PENDING)
    with environment.owner.acting():
        point = place.read()
    if point is None:
        return {"broken": {}}
    problems = watched_imports(environment, point.get("imported", []), timeout)
    broken = {name: problem for name, problem in problems.items() if problem}
    if not broken:
        with environment.owner.acting():
            place.promote(point)
    return {"broken": broken}


def preview(environment: Environment, name: str, listed: Sequence[str]) -> Dict[str, Any]:
    place, view = RestorePoint(environment, name), python_view(environment.python, environment.owner)
    with environment.owner.acting():
        point = place.read()
        outcome = place.preview(point, listed) if point else {"then": {}, "after": {}}
    seen = described(visible(view["path"], environment.owner))
    return {**outcome, "seen": seen, "own": list(environment.distributions()), "markers": view["markers"]}


def go_back(plan: Dict[str, Any], name: str, changes: Changes) -> Dict[str, Any]:
    path, python = plan["venv"]["path"], plan["python"]["version"]
    environment = Environment(path, python)
    place, owner = RestorePoint(environment, name), environment.owner
    with owner.acting():
        point = place.read()
    if point is None:
        return {"versions": None}
    if changes.begin(f"put back what {path} held before its last change"):
        Staging(plan["staging"]).close()  # First, since a full disk may be the reason for going back.
        with owner.acting():
            place.restore(point, plan["requirements"])
        publish(Environment(path, python), python, changes)
        with owner.acting():
            place.discard()
    return {"versions": point["versions"]}

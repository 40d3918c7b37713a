"""The way back from a change: made before it, and used or put away after it."""

import os
import shlex
import zipfile
from typing import Dict, List, Mapping, NamedTuple, Optional, Sequence, Set, cast

from .._base.changes import Changes
from .._base.errors import Refusal
from .._environment.guard import OPENCV_PACKAGES
from .._environment.import_watch import SYSTEM_IMPORTS, SYSTEM_SCIENCE, at_stake, modules_of, watched_imports
from .._environment.inventory import Described, dependants, described, python_view, visible
from .._environment.libraries import library_folders
from .._environment.repair import repair
from .._environment.restore_point import (
    EDITED_FOLDER,
    LEAVING,
    PACKAGES,
    PENDING,
    PREVIOUS,
    REPAIR,
    About,
    LastChange,
    Point,
    RestorePoint,
)
from .._environment.state import checked_state
from .._environment.venv import Environment
from .._formats.distributions import PAIR, is_whole, recorded_files, wheel_identity
from .._model.places import FileRef
from .._model.plan import Plan
from .._system.staging import Staging
from .files import guard_extensions_anew
from .pause import Pause
from .record import publish
from .stand_ins import is_stand_in
from .target import Target


class WayBack(NamedTuple):
    """What a restore point needs to know of the change that it is made for."""

    passed: List[str]  # The checks.
    change: LastChange
    timeout: float


class Harm(NamedTuple):
    """Each with its error."""

    imports: Dict[str, str]
    units: Dict[str, str]


class Preview(NamedTuple):
    then: Dict[str, Described]  # All of the old ones.
    after: Dict[str, Optional[Described]]  # Those that going back changes, with None for one that goes.
    seen: Dict[str, Described]
    own: List[str]
    markers: Dict[str, str]


def _environment_of(plan: Plan) -> Environment:
    return Environment(plan.place.path, plan.place.python.version, plan.place.storage)


def mend(changes: Changes, plan: Plan) -> None:
    repair(_environment_of(plan), plan.place.storage, plan.place.python.base_executable, changes)


def _members(wheel_file: str) -> Set[str]:
    with zipfile.ZipFile(wheel_file) as wheel:
        return {member.filename for member in wheel.infolist() if member.file_size}


def _overwritten(environment: Environment, incoming: Mapping[str, Set[str]]) -> List[str]:
    """Packages that have a file of the same name as one of the wheels, as the OpenCV packages do."""
    paths = {path for each in incoming.values() for path in each}
    return [name for name, found in environment.distributions().items() if not paths.isdisjoint(recorded_files(found))]


def _copied_in(environment: Environment, incoming: Mapping[str, Set[str]]) -> Dict[str, Set[str]]:
    """The folders and modules that each wheel will write to and that no package owns, as after a "cp -r"."""
    present = environment.distributions()
    owned = {path.split("/")[0] for found in present.values() for path in recorded_files(found)}
    unowned = set(os.listdir(environment.site_packages)) - owned
    tops = {name: {path.split("/")[0] for path in paths} & unowned for name, paths in incoming.items()}
    return {name: each for name, each in tops.items() if each and name not in present}


def _kind(target: Target, hashes: Mapping[str, str], removed: Sequence[str]) -> Optional[str]:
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
    if drops_a_library or removed or any(is_whole(present[name]) for name in wanted):
        return PACKAGES
    return REPAIR if any(is_whole(present[name]) for name in replaced) else None


def make_point(target: Target, files: Mapping[str, FileRef], removed: Sequence[str], wish: WayBack) -> None:
    """files are the wheels that are about to be installed, by their paths."""
    environment = target.environment
    hashes = {wheel_identity(os.path.basename(path))[0]: str(file.sha256) for path, file in files.items()}
    with target.account.acting():
        incoming = {wheel_identity(os.path.basename(path))[0]: _members(path) for path in files}
        changing = list(dict.fromkeys([*hashes, *_overwritten(environment, incoming)]))
        copied = _copied_in(environment, incoming)
        kind = _kind(target, hashes, removed) or (REPAIR if copied else None)
        if set(library_folders(environment)) != set(target.library_folders()):
            changing.append("torch")
    modules = at_stake(environment, changing, target.plan.requirements, removed)
    if target.plan.skipped_defaults:  # The run has warned that it cannot keep the system's packages working.
        own = modules_of(environment, SYSTEM_SCIENCE)
        modules = [module for module in modules if module not in SYSTEM_IMPORTS or module.split(".")[0] in own]
    imported = [name for name, problem in watched_imports(environment, modules, wish.timeout).items() if not problem]
    coming = dict(wheel_identity(os.path.basename(path)) for path in files)
    about: About = {"passed": wish.passed, "imported": imported, "kind": kind, "change": wish.change, "coming": coming}
    is_first = "torch" not in environment.distributions()
    with target.account.acting():
        stand_ins = [name for name, found in environment.distributions().items() if is_stand_in(found)]
        names = dict.fromkeys([*changing, *removed, *OPENCV_PACKAGES, *stand_ins, *target.stand_ins()])
        RestorePoint(environment, PENDING).make(list(names), about, copied)
    environment.state.update({} if is_first else {"last_change": wish.change})


def accept(changes: Changes, plan: Plan, timeout: float) -> Harm:
    """Keeps the pending change, unless something no longer imports or a unit does not come back."""
    environment, pause = _environment_of(plan), Pause(plan, changes)
    place = RestorePoint(environment, PENDING)
    with environment.owner.acting():
        point = place.read()
    if point is None:
        return Harm({}, {})
    problems = watched_imports(environment, point.get("imported", []), timeout)
    broken = {name: problem for name, problem in problems.items() if problem}
    harm = Harm(broken, {} if broken else pause.try_units())
    if not any(harm):
        with environment.owner.acting():
            # An image is built anew, and would only carry the old packages along.
            place.promote({**point, "kind": None} if plan.is_image else point)
        pause.end()
    return harm


def preview(_: Changes, plan: Plan, name: str) -> Preview:
    environment = _environment_of(plan)
    place, view = RestorePoint(environment, name), python_view(environment.python, environment.owner)
    with environment.owner.acting():
        point = place.read()
        then, after = place.preview(point, plan.requirements) if point else ({}, {})
    seen = described(visible(view["path"], environment.owner))
    return Preview(then, after, seen, list(environment.distributions()), view["markers"])


def _restore_unless_it_breaks(place: RestorePoint, point: Point, listed: List[str], timeout: float) -> None:
    """The old packages may no longer work, or one that stays may need a newer one. Then the newer ones come back."""
    environment, owner = place.environment, place.environment.owner
    with owner.acting():
        names = list(place.to_restore(point, listed))
    staying = dependants(names, environment.distributions()) - set(names) - set(PAIR)
    worked = point.get("imported", ["torch"] * ("import_torch" in point["passed"]))
    tried = watched_imports(environment, list(dict.fromkeys([*worked, *modules_of(environment, staying)])), timeout)
    imported = [module for module, problem in tried.items() if not problem]
    way_forward = RestorePoint(environment, LEAVING)
    with owner.acting():
        way_forward.make(names, {"passed": [], "imported": imported, "kind": None})
        place.restore(point, listed)
    broken = {module: problem for module, problem in watched_imports(environment, imported, timeout).items() if problem}
    with owner.acting():
        if not broken:
            way_forward.discard()
            return
        place.write(point)
        pending = RestorePoint(environment, PENDING)
        os.rename(way_forward.folder, pending.folder)  # So that the next run finishes it if this one is cut off.
        pending.restore(cast(Point, pending.read()))
        pending.discard()
    packages = [name for name in sorted(staying) if set(modules_of(environment, [name])) & set(broken)]
    problems = "; ".join(f"{module} would no longer import: {problem}" for module, problem in broken.items())
    if not packages or set(broken) & set(modules_of(environment, [*PAIR, *names])):
        raise Refusal(
            f"The earlier packages no longer work here, so the newer ones stay: {problems}. "
            "Name the earlier versions in your variables, and run site.yml."
        )
    command = " ".join(map(shlex.quote, [environment.python, "-m", "pip", "uninstall", *packages]))
    raise Refusal(f"Going back would break what is installed: {problems}. Remove that and run again: {command}")


def _go_back(changes: Changes, plan: Plan, name: str, timeout: float, pause: Pause) -> Optional[Dict[str, str]]:
    path, python = plan.place.path, plan.place.python.version
    environment = Environment(path, python)
    place, owner = RestorePoint(environment, name), environment.owner
    with owner.acting():
        point = place.read()
    if point is None:
        return None
    pause.begin()
    if changes.begin(f"put back what {path} held before its last change", path, "as before its last change", "changed"):
        Staging(plan.place.staging).close()  # First, since a full disk may be the reason for going back.
        if name == PENDING or point["is_restoring"]:
            with owner.acting():
                place.restore(point)
                RestorePoint(environment, LEAVING).discard()
        else:
            _restore_unless_it_breaks(place, point, plan.requirements, timeout)
        guard_extensions_anew(environment, (checked_state(point["state"]) or {}).get("extensions", []), changes)
        publish(Environment(path, python), python, changes)
        with owner.acting():
            edited = [path for each in (place.read() or point)["packages"].values() for path in each.get("edited", [])]
            place.discard()
        if edited:
            changes.warnings.append(
                f"Going back replaced {', '.join(edited[:5])}. Your edits are in {path}/{EDITED_FOLDER}."
            )
    return dict(point["versions"])


def go_back(changes: Changes, plan: Plan, name: str, timeout: float) -> Optional[Dict[str, str]]:
    """Returns the versions of the pair that is back, or None where there is no such point."""
    pause = Pause(plan, changes)
    try:
        return _go_back(changes, plan, name, timeout, pause)
    finally:
        pause.end()

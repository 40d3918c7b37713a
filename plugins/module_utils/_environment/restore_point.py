"""Hard links to the packages that a change is about to replace, kept inside the environment.

pip and our own writes make a new file for each that they change, so a link keeps the old content at no cost in time.
"""

import collections
import contextlib
import json
import os
import shutil
from typing import Any, Dict, Iterable, Iterator, List, Mapping, NamedTuple, Optional, Sequence, Set, Tuple, cast

from .._base.changes import read_text, sync_folder, write_atomically
from .._base.errors import Refusal
from .._base.typed import TypedDict
from .._base.versions import numbers
from .._formats.distributions import (
    PAIR,
    Distribution,
    edited_files,
    fingerprint,
    installed,
    is_whole,
    recorded_files,
    requirement_name,
    source_of,
)
from .guard import constraints_file
from .inventory import Described, described, needed_by, version_in
from .state import STARTUP_MODULE, checked_state, empty_state, planned_packages
from .venv import Environment

POINT_FORMAT = 1
# A point is pending until its change has passed. It then replaces the earlier one of its kind.
PENDING = "pending"
# What a rollback takes away, until the packages that stay have imported without it.
LEAVING = "leaving"
# Newest first: other packages since the last upgrade of the pair, that upgrade, and what a repair has put aside.
PACKAGES, PREVIOUS, REPAIR = KINDS = ("packages", "previous", "repair")
_PARTS = {"is_restoring": bool, "versions": dict, "packages": dict, "eggs": list, "state": dict, "passed": list}
_NEVER_WHOLE = {"..", "__pycache__"}
EDITED_FOLDER = "jetson/edited"


class LastChange(TypedDict):
    run: str
    wish: str  # A hash of what was asked for.
    at: int


class _Saved(TypedDict):
    mark: Optional[str]  # None for a package that was not there.
    parts: List[str]


class Saved(_Saved, total=False):
    """One package of a point."""

    after: Optional[str]  # Its version, once the change has passed.
    edited: List[str]


class About(TypedDict, total=False):
    """What a point knows of its change. Older ones have only passed."""

    passed: List[str]
    imported: List[str]
    kind: Optional[str]
    change: LastChange
    coming: Dict[str, str]


class Point(About):
    """point.json."""

    format: int
    is_restoring: bool
    versions: Dict[str, str]
    packages: Dict[str, Saved]
    eggs: List[str]
    state: Dict[str, Any]


def _remove(path: str) -> None:
    if os.path.isdir(path) and not os.path.islink(path):
        shutil.rmtree(path)
    elif os.path.lexists(path):
        os.unlink(path)


def _link_tree(source: str, target: str) -> None:
    if os.path.isdir(source) and not os.path.islink(source):
        os.makedirs(target, exist_ok=True)
        for name in os.listdir(source):
            _link_tree(os.path.join(source, name), os.path.join(target, name))
    elif os.path.lexists(source):
        os.makedirs(os.path.dirname(target), exist_ok=True)
        _remove(target)
        try:
            os.link(source, target, follow_symlinks=False)
        except OSError:  # The file may be root's, or the filesystem may have no links.
            shutil.copy2(source, target, follow_symlinks=False)


def _files_below(folder: str) -> Iterator[str]:
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith("~")]  # What a killed pip had put aside.
        links = [name for name in folders if os.path.islink(os.path.join(parent, name))]
        yield from (os.path.join(parent, name) for name in [*links, *files] if not name.endswith(".pyc"))


def _tops(distribution: Distribution) -> Set[str]:
    return {path.split("/")[0] for path in recorded_files(distribution)}


def _shared_tops(present: Mapping[str, Distribution]) -> Set[str]:
    """What several packages have files in, such as the folder nvidia."""
    owners = collections.Counter(top for found in present.values() for top in _tops(found))
    return _NEVER_WHOLE | {top for top, count in owners.items() if count > 1}


def _egg_list(environment: Environment) -> str:
    return os.path.join(environment.site_packages, "easy-install.pth")


def _egg_lines(environment: Environment) -> List[str]:
    """What "setup.py install" and "setup.py develop" have put there is found through these."""
    return (read_text(_egg_list(environment)) or "").splitlines()


def _mark(distribution: Optional[Distribution]) -> Optional[str]:
    return fingerprint(distribution) or distribution.folder if distribution else None


class RestorePoint:
    def __init__(self, environment: Environment, name: str) -> None:
        self.environment, self.name = environment, name
        self.folder = os.path.join(environment.own_folder, "restore", name)

    def read(self) -> Optional[Point]:
        file = os.path.join(self.folder, "point.json")
        try:
            point = json.loads(read_text(file) or "null")
            if point is not None and point["format"] > POINT_FORMAT:
                raise Refusal(f"{file} was written by a newer edgeml.jetson. Upgrade the collection.")
            if point is None or all(isinstance(point[key], kind) for key, kind in _PARTS.items()):
                return cast(Optional[Point], point)
        except (ValueError, KeyError, TypeError):
            pass
        raise self._damaged(file)

    def _damaged(self, part: str) -> Refusal:
        return Refusal(f"{part} is damaged. Delete the folder {self.folder} and run again; the packages stay.")

    def _saved(self) -> Dict[str, Distribution]:
        return installed(os.path.join(self.folder, "files", self._relative(".")))

    def _refuse_lost_files(self, packages: Mapping[str, Saved]) -> None:
        saved = self._saved()
        for name, old in packages.items():
            found, has_no_record = saved.get(name), os.path.isabs(old["mark"] or "")
            if old["mark"] and not (found and (has_no_record or fingerprint(found) == old["mark"])):
                raise self._damaged(f"The restore point's copy of {name}")

    def write(self, point: Point) -> None:
        write_atomically(os.path.join(self.folder, "point.json"), json.dumps(point, indent=2) + "\n")

    def discard(self) -> None:
        _remove(os.path.join(self.folder, "point.json"))  # First, since half a point must not pass for one.
        _remove(self.folder)

    def _relative(self, path: str) -> str:
        return os.path.relpath(os.path.join(self.environment.site_packages, path), self.environment.path)

    def _parts(self, distribution: Distribution, shared: Set[str]) -> List[str]:
        """Whole folders where they are its alone, which takes in what a killed pip left there. Its record is last."""
        files, record = recorded_files(distribution), os.path.basename(distribution.folder)
        parts = {path if path.split("/")[0] in shared else path.split("/")[0] for path in files}
        if not files and not record.endswith((".egg", ".egg-link")):
            parts = {distribution.name.replace("-", "_")} - shared
        inside = (self._relative(part) for part in [*sorted(parts - {record, "", "."}), record])
        return [part for part in inside if not part.startswith("..")]

    def _own_parts(self) -> List[str]:
        ours = ("jetson/libraries", "jetson/service.env", "jetson/constraints.txt")
        return [*ours, *(self._relative(STARTUP_MODULE + suffix) for suffix in (".py", ".pth"))]

    def make(self, names: Sequence[str], about: About, copied: Optional[Mapping[str, Set[str]]] = None) -> None:
        """names are the packages that may change. copied is what each will write over that no package owns."""
        self.discard()
        present = self.environment.distributions()
        shared = _shared_tops(present)
        parts = {name: self._parts(present[name], shared) if name in present else [] for name in names}
        for name, tops in (copied or {}).items():
            parts[name][:0] = sorted(map(self._relative, tops))
        for part in [*(part for each in parts.values() for part in each), *self._own_parts()]:
            _link_tree(os.path.join(self.environment.path, part), os.path.join(self.folder, "files", part))
        os.sync()
        point: Point = {
            "format": POINT_FORMAT,
            "is_restoring": False,
            "versions": {name: present[name].version or "" for name in PAIR if name in present},
            "packages": {name: {"mark": _mark(present.get(name)), "parts": parts[name]} for name in names},
            "eggs": _egg_lines(self.environment),
            "state": dict(self.environment.state, installing=False),
            **about,
        }
        self.write(point)

    def _changed(self, point: Point) -> Dict[str, Saved]:
        present = self.environment.distributions()
        return {name: old for name, old in point["packages"].items() if old["mark"] != _mark(present.get(name))}

    def promote(self, point: Point) -> None:
        """A change that only added packages has replaced nothing, so its point is not kept."""
        kind, environment = point.get("kind", PREVIOUS), self.environment
        if kind not in (PACKAGES, PREVIOUS):
            earlier = {key: point["state"][key] for key in ["last_change"] if key in point["state"]}
            environment.state.pop("last_change", None)
            environment.state.update(earlier)
            environment.save_state()
        if kind not in KINDS:
            self.discard()
            return
        present = environment.distributions()
        packages: Dict[str, Saved] = {
            name: {**old, "after": version_in(present, name)} for name, old in self._changed(point).items()
        }
        eggs = [line for line in point["eggs"] if line not in _egg_lines(environment)]
        self.write({**point, "packages": packages, "eggs": eggs})
        for outdated in KINDS if kind == PREVIOUS else [kind]:
            RestorePoint(environment, outdated).discard()
        os.rename(self.folder, RestorePoint(environment, kind).folder)
        sync_folder(os.path.dirname(self.folder))

    def _is_the_users_own(self, point: Point, found: Distribution) -> bool:
        """Installed after the change was cut off: it is whole, and neither what was there nor what was coming."""
        coming, source = point.get("coming", {}).get(found.name), source_of(found)
        if not (coming and recorded_files(found) and is_whole(found)):
            return False
        known = [numbers(version or "") for version in (coming, version_in(self._saved(), found.name))]
        return numbers(found.version or "") not in known or bool(source and not source.is_from_us)

    def _was_changed_since(self, point: Point, name: str, found: Optional[Distribution]) -> bool:
        old, is_planned = point["packages"][name], name in planned_packages(self.environment.state)
        if self.name == PENDING:
            return bool(found and self._is_the_users_own(point, found))
        if found is None and is_planned:
            return False
        if "after" not in old:  # A point that did not note this.
            made = os.path.getmtime(os.path.join(self.folder, "point.json"))
            return bool(found and not is_planned and os.path.getmtime(found.folder) > made)
        source = source_of(found) if found else None
        return (found.version if found else None) != old["after"] or bool(source and not source.is_from_us)

    def to_restore(self, point: Point, listed: Iterable[str]) -> Dict[str, Saved]:
        """What was installed since stays. So does a package that the change added, if it is listed or now needed."""
        if point["is_restoring"]:
            return dict(point["packages"])
        present = self.environment.distributions()
        changed, planned = self._changed(point), planned_packages(self.environment.state)
        later = [name for name in changed if self._was_changed_since(point, name, present.get(name))]
        for name in (name for name in later if name in planned):
            raise Refusal(
                f"{name} {present[name].version} was installed after the upgrade, and going back would lose it. To go "
                f"back all the same, run '{self.environment.path}/bin/pip uninstall {name}' and then this again. "
                f"To keep it, delete the folder {self.folder}."
            )
        added = {name: present[name] for name, old in changed.items() if name in present and not old["parts"]}
        staying = [found for name, found in present.items() if name not in changed or name in later]
        wanted = [] if self.name == PENDING else [*listed, *self.environment.state["requirements"]]
        needed = needed_by([*wanted, *(line for found in staying for line in found.requires)], added) & set(added)
        packages = {name: old for name, old in changed.items() if name not in (*later, *(needed - planned))}
        self._refuse_lost_files(packages)
        return packages

    def preview(
        self, point: Point, listed: Iterable[str]
    ) -> Tuple[Dict[str, Described], Dict[str, Optional[Described]]]:
        """All of the old packages, and each that going back changes, with None for one that goes."""
        then = described(self._saved())
        return then, {name: then.get(name) for name in self.to_restore(point, listed)}

    def _earlier_state(self, point: Point) -> Dict[str, Any]:
        """The old records for the packages that come back, and today's for those that stay."""
        old, now, names = checked_state(point["state"]) or empty_state(), self.environment.state, point["packages"]
        state = dict(old)
        state.update({key: now[key] for key in ("owned", "trial", "last_change", "skipped") if key in now})
        if self.name == PENDING:
            return state
        for key in ("packages", "kept", "installed"):
            state[key] = {name: each for name, each in now[key].items() if name not in names}
            state[key].update({name: each for name, each in old[key].items() if name in names})
        present = self.environment.distributions()
        staying = [name for name in now.get("extensions", []) if name in present and name not in names]
        state["extensions"] = sorted([*staying, *(name for name in old.get("extensions", []) if name in names)])
        standing = [
            line for line in now["requirements"] if line in old["requirements"] or requirement_name(line) in present
        ]
        state["requirements"] = [line for line in standing if requirement_name(line) not in names]
        state["requirements"] += [line for line in old["requirements"] if requirement_name(line) in names]
        return state

    def _with_users_files(self, packages: Dict[str, Saved]) -> Dict[str, Saved]:
        """pip leaves what was put into a package's folder, such as weights, and so does going back.

        A file of the package's own that was edited by hand cannot stay, so it is put aside.
        """
        present, root = self.environment.distributions(), self.environment.path
        shared, found = _shared_tops(present), dict(packages)
        for name in (name for name in packages if name in present and recorded_files(present[name])):
            folders = self._parts(present[name], shared)[:-1]
            paths = {os.path.relpath(path, root) for part in folders for path in _files_below(os.path.join(root, part))}
            own = sorted(paths - set(map(self._relative, recorded_files(present[name]))))
            for path in own:
                _link_tree(os.path.join(root, path), os.path.join(self.folder, "files", path))
            edited = edited_files(present[name])
            for path in edited:
                _link_tree(os.path.join(root, self._relative(path)), os.path.join(root, EDITED_FOLDER, path))
            found[name] = {**packages[name], "parts": [*own, *packages[name]["parts"]], "edited": edited}
        os.sync()
        return found

    def restore(self, point: Point, listed: Iterable[str] = ()) -> None:
        """It can be cut off at any moment and run again."""
        environment = self.environment
        if not point["is_restoring"]:
            point = {**point, "is_restoring": True, "packages": self._with_users_files(self.to_restore(point, listed))}
            self.write(point)
        present = environment.distributions()
        shared, staying = _shared_tops(present), [present[name] for name in set(present) - set(point["packages"])]
        new = [part for name in point["packages"] if name in present for part in self._parts(present[name], shared)]
        old = [part for package in point["packages"].values() for part in package["parts"]]
        kept = {*_NEVER_WHOLE, *(top for found in staying for top in _tops(found))}
        kept.update(path for found in staying for path in recorded_files(found))
        kept = set(map(self._relative, kept))
        for part in [*new, *old, *self._own_parts()]:
            if part not in kept:
                _remove(os.path.join(environment.path, part))
        environment.clear_debris(point["packages"])
        for part in [*old, *self._own_parts()]:
            _link_tree(os.path.join(self.folder, "files", part), os.path.join(environment.path, part))
        eggs = _egg_lines(environment)
        if set(point["eggs"]) - set(eggs):
            write_atomically(
                _egg_list(environment), "".join(f"{line}\n" for line in dict.fromkeys(eggs + point["eggs"]))
            )
        if not os.path.exists(constraints_file(environment)):  # pip.conf may name it by now.
            write_atomically(constraints_file(environment), "")
        os.sync()
        environment.state = self._earlier_state(point)
        environment.save_state()


class PointSummary(NamedTuple):
    versions: Dict[str, str]
    passed: List[str]
    is_restoring: bool
    change: Optional[LastChange]


def describe_points(environment: Environment) -> Dict[str, PointSummary]:
    with environment.owner.acting():
        points = {name: RestorePoint(environment, name).read() for name in (PENDING, *KINDS)}
    return {
        name: PointSummary(point["versions"], point["passed"], point["is_restoring"], point.get("change"))
        for name, point in points.items()
        if point
    }


def is_cut_off(environment: Environment) -> bool:
    """A change or a rollback was begun, and not finished and checked."""
    with contextlib.suppress(Refusal, OSError):  # Only a run that needs a damaged point is stopped by it.
        return any(name == PENDING or point.is_restoring for name, point in describe_points(environment).items())
    return False

"""Hard links to the packages that an upgrade is about to replace, kept inside the environment.

pip and our own writes make a new file for each that they change, so a link keeps the old content at no cost in time.
"""

import contextlib
import json
import os
import shutil
from typing import Any, Dict, Iterable, List, Optional, Sequence, Set

from ._changes import read_text, sync_folder, write_atomically
from ._distributions import PAIR, Distribution, fingerprint, recorded_files, requirement_name
from ._errors import Refusal
from ._guard import constraints_file
from ._venv import STATE_FILE, Environment

POINT_FORMAT = 1
# An upgrade's point is pending until the new pair has passed its checks. It then replaces the previous one.
PENDING, PREVIOUS = "pending", "previous"
_STARTUP_FILES = ("_edgeml_jetson.py", "_edgeml_jetson.pth")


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
        if not source.endswith(".pth"):  # Those, pip edits in place.
            with contextlib.suppress(OSError):  # The file may be root's, or the filesystem may have no links.
                os.link(source, target, follow_symlinks=False)
                return
        shutil.copy2(source, target, follow_symlinks=False)


def _tops(distribution: Distribution) -> Set[str]:
    return {path.split("/")[0] for path in recorded_files(distribution)}


def _mark(distribution: Optional[Distribution]) -> Optional[str]:
    return fingerprint(distribution) or distribution.folder if distribution else None


class RestorePoint:
    def __init__(self, environment: Environment, name: str) -> None:
        self.environment = environment
        self.folder = os.path.join(environment.own_folder, "restore", name)

    def read(self) -> Optional[Dict[str, Any]]:
        file = os.path.join(self.folder, "point.json")
        try:
            point = json.loads(read_text(file) or "null")
            if point is None or point["format"] == POINT_FORMAT:
                return point and dict(point)
        except (ValueError, KeyError, TypeError):
            raise Refusal(f"{file} is damaged. Delete its folder and run again; the packages stay.") from None
        raise Refusal(f"{file} was written by a newer edgeml.jetson. Upgrade the collection.")

    def _write(self, point: Dict[str, Any]) -> None:
        write_atomically(os.path.join(self.folder, "point.json"), json.dumps(point, indent=2) + "\n")

    def discard(self) -> None:
        _remove(os.path.join(self.folder, "point.json"))  # First, since half a point must not pass for one.
        _remove(self.folder)

    def _relative(self, path: str) -> str:
        return os.path.relpath(os.path.join(self.environment.site_packages, path), self.environment.path)

    def _shared_tops(self, names: Iterable[str]) -> Set[str]:
        """What packages other than these also have files in, such as the folder nvidia."""
        others = (found for name, found in self.environment.distributions().items() if name not in names)
        return {"..", "__pycache__", *(top for found in others for top in _tops(found))}

    def _parts(self, distribution: Distribution, shared: Set[str]) -> List[str]:
        """Whole folders where they are its alone, which takes in what a killed pip left there. Its record is last."""
        files, record = recorded_files(distribution), os.path.basename(distribution.folder)
        parts = {path if path.split("/")[0] in shared else path.split("/")[0] for path in files}
        if not files:
            is_egg = record.endswith((".egg", ".egg-link"))
            parts = {"easy-install.pth"} if is_egg else {distribution.name.replace("-", "_")} - shared
        inside = (self._relative(part) for part in [*sorted(parts - {record, "", "."}), record])
        return [part for part in inside if not part.startswith("..")]

    def _own_parts(self) -> List[str]:
        ours = ("jetson/libraries", "jetson/service.env", "jetson/constraints.txt")
        return [*ours, *map(self._relative, _STARTUP_FILES)]

    def make(self, names: Sequence[str], about: Dict[str, Any]) -> None:
        """names are the packages that may change."""
        self.discard()
        present, shared = self.environment.distributions(), self._shared_tops(names)
        parts = {name: self._parts(present[name], shared) if name in present else [] for name in names}
        for part in [*(part for each in parts.values() for part in each), *self._own_parts()]:
            _link_tree(os.path.join(self.environment.path, part), os.path.join(self.folder, "files", part))
        os.sync()
        point = {
            "format": POINT_FORMAT,
            "is_restoring": False,
            "versions": {name: present[name].version for name in PAIR if name in present},
            "packages": {name: {"mark": _mark(present.get(name)), "parts": parts[name]} for name in names},
            "state": dict(self.environment.state, installing=False),
        }
        self._write({**point, **about})

    def _changed(self, point: Dict[str, Any]) -> Dict[str, Any]:
        present = self.environment.distributions()
        return {name: old for name, old in point["packages"].items() if old["mark"] != _mark(present.get(name))}

    def promote(self, point: Dict[str, Any]) -> None:
        self._write(dict(point, packages=self._changed(point)))
        previous = RestorePoint(self.environment, PREVIOUS)
        previous.discard()
        os.rename(self.folder, previous.folder)
        sync_folder(os.path.dirname(self.folder))

    def _to_restore(self, point: Dict[str, Any]) -> Dict[str, Any]:
        """A package that the upgrade added stays if another has come to need it."""
        changed, present = self._changed(point), self.environment.distributions()
        needed: Set[str] = set()
        needing = set(present) - set(changed)
        while needing:
            wanted = {requirement_name(line) for name in needing for line in present[name].requires}
            needing = {name for name in wanted & set(changed) & set(present) if not changed[name]["mark"]} - needed
            needed |= needing
        return {name: old for name, old in changed.items() if name not in needed}

    def restore(self, point: Dict[str, Any]) -> None:
        """It can be cut off at any moment and run again."""
        environment = self.environment
        if not point["is_restoring"]:
            point = dict(point, is_restoring=True, packages=self._to_restore(point))
            self._write(point)
        present, shared = environment.distributions(), self._shared_tops(point["packages"])
        new = [part for name in point["packages"] if name in present for part in self._parts(present[name], shared)]
        old = [part for package in point["packages"].values() for part in package["parts"]]
        kept_folders = set(map(self._relative, shared))
        for part in [*new, *old, *self._own_parts()]:
            if part not in kept_folders:
                _remove(os.path.join(environment.path, part))
        environment.clear_debris()
        for part in [*old, *self._own_parts()]:
            _link_tree(os.path.join(self.folder, "files", part), os.path.join(environment.path, part))
        if not os.path.exists(constraints_file(environment)):  # pip.conf may name it by now.
            write_atomically(constraints_file(environment), "")
        os.sync()
        # What was learnt about a prebuilt torchvision stays true.
        state = {**point["state"], **{key: environment.state[key] for key in ["trial"] if key in environment.state}}
        write_atomically(os.path.join(environment.path, STATE_FILE), json.dumps(state, indent=2, sort_keys=True) + "\n")


def describe_points(environment: Environment) -> Dict[str, Any]:
    points = {name: RestorePoint(environment, name).read() for name in (PENDING, PREVIOUS)}
    return {
        name: {key: point[key] for key in ("versions", "passed", "is_restoring")}
        for name, point in points.items()
        if point
    }

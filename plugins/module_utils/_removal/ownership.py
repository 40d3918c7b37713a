"""Which of an environment's packages and files are the collection's. Call these as the environment's owner."""

import os
import re
from typing import Dict, List, Mapping, Set

from .._environment.inventory import needed_by
from .._environment.record import read_record
from .._environment.restore_point import KINDS, LEAVING, PENDING, Point, RestorePoint
from .._environment.state import STARTUP_MODULE, STATE_FILE, planned_packages
from .._environment.venv import Environment
from .._formats.distributions import (
    PAIR,
    Distribution,
    edited_files,
    installed,
    is_whole,
    recorded_files,
    source_of,
)
from .._install.pruning import needed_with_extras
from .._install.stand_ins import is_stand_in
from .._install.target import tools_of_our_own

POINTS = (PENDING, LEAVING, *KINDS)
# What the module venv makes.
SKELETON = re.compile(r"pyvenv\.cfg|lib64|\.gitignore|bin/(python[\d.]*|[aA]ctivate(\.csh|\.fish|\.ps1)?)")
# With what a write that was cut off leaves.
_OWN_FILES = re.compile(
    rf"jetson/(constraints\.txt|service\.env)|lib/[^/]+/site-packages/{STARTUP_MODULE}\.(py|pth)"
    r"|(.*/)?\.jetson-[^/]*-\w{8}"
)


def is_cache(path: str) -> bool:
    return bool(re.search(r"(^|/)__pycache__/[^/]+\.pyc(\.\d+)?$", path))


def _unrecorded_dependencies(environment: Environment, present: Mapping[str, Distribution]) -> Set[str]:
    """Release 0.3.0 noted none. They are what its packages need, unless they came after its last run."""
    state, file = environment.state, os.path.join(environment.folder, STATE_FILE)
    if read_record(environment.path).get("lists_dependencies"):
        return set()
    python = os.path.basename(os.path.dirname(environment.site_packages))[len("python") :]
    roots = [*planned_packages(state), *state["requirements"], "numpy", *tools_of_our_own(python)]
    extras = [
        line
        for name in needed_by(filter(lambda line: "[" in line, roots), present) & set(present)
        for line in present[name].declared
    ]
    last_run = os.path.getmtime(file) if os.path.exists(file) else 0
    names = needed_by([*roots, *extras], present) & set(present) - planned_packages(state)
    return {name for name in names if _came(present[name]) <= last_run and not _is_from_elsewhere(present[name])}


def _came(found: Distribution) -> float:
    record = os.path.join(found.folder, "RECORD")
    return os.path.getmtime(record) if os.path.exists(record) else os.path.getmtime(found.folder)


def _is_from_elsewhere(found: Distribution) -> bool:
    """We install only wheels."""
    source = source_of(found)
    return bool(source and not source.is_from_us) or not found.folder.endswith(".dist-info")


def _is_as_installed(environment: Environment, found: Distribution) -> bool:
    state, source = environment.state, source_of(found)
    if found.name in state["packages"] and found.name not in state["kept"]:
        return environment.is_intact(found) or (source.is_from_us if source else not is_whole(found))
    record = state["installed"].get(found.name)
    if record is None or record.get("was_users"):
        return False
    return record["version"] == found.version and not _is_from_elsewhere(found)


def our_packages(environment: Environment) -> Set[str]:
    present, half_gone = environment.distributions(), read_record(environment.path).get("leaving", [])
    ours = {name for name, found in present.items() if is_stand_in(found) or _is_as_installed(environment, found)}
    if environment.state["owned"]:
        ours |= _unrecorded_dependencies(environment, present) - set(environment.state["installed"])
        ours |= {
            name for name, found in present.items() if name == "pip" or os.path.basename(found.folder) in half_gone
        }
    return ours


def staying_packages(environment: Environment, ours: Set[str]) -> Set[str]:
    """The owner's, with all that they need. pip does not note which extras were installed, so all count."""
    present = environment.distributions()
    theirs = [present[name] for name in set(present) - ours]
    lines = [line for found in theirs for line in ["pip", found.name, *found.declared]]
    return {name for name in needed_with_extras(lines, present, ()) & set(present) if not is_stand_in(present[name])}


def files_of(environment: Environment, leaving: Set[str]) -> Set[str]:
    """Of those packages, apart from their records, what they share with one that stays, and what was edited."""
    present, site = environment.distributions(), os.path.relpath(environment.site_packages, environment.folder)
    ours = {
        path for name in leaving for path in set(recorded_files(present[name], True)) - set(edited_files(present[name]))
    }
    ours -= {path for name in set(present) - leaving for path in recorded_files(present[name], True)}
    records = {os.path.basename(present[name].folder) for name in leaving}
    return {os.path.normpath(os.path.join(site, path)) for path in ours if path.split("/")[0] not in records}


def _replaced_in(place: RestorePoint, point: Point) -> List[str]:
    """The owner's own packages, of which the point may hold the only copy."""
    site = os.path.relpath(place.environment.site_packages, place.environment.folder)
    saved, state = installed(os.path.join(place.folder, "files", site)), point["state"]

    def was_ours(name: str) -> bool:
        if name in state.get("packages", {}):
            return bool(state["packages"][name].get("fingerprint") == point["packages"][name]["mark"])
        if state.get("installed") or name in PAIR:
            record = state.get("installed", {}).get(name, {})
            return record.get("version") == saved[name].version and not record.get("was_users")
        return bool(state.get("owned"))

    names = (name for name in point["packages"] if name in saved and name != "pip" and not is_stand_in(saved[name]))
    return [f"{name} {saved[name].version}" for name in names if not was_ours(name)]


def points_with_owners_packages(environment: Environment) -> Dict[str, List[str]]:
    places = [RestorePoint(environment, name) for name in POINTS]
    held = {place.name: _replaced_in(place, point) for place in places for point in filter(None, [place.read()])}
    return {name: packages for name, packages in held.items() if packages}


def is_own_file(path: str, kept_points: Mapping[str, List[str]]) -> bool:
    point = re.fullmatch(r"jetson/restore/([^/]+)/(point\.json|files/.*)", path, re.DOTALL)
    return bool((point and point.group(1) in set(POINTS) - set(kept_points)) or _OWN_FILES.fullmatch(path))

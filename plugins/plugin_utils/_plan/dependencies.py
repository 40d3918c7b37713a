"""A board's Python dependencies: which set serves it, which of its wheels it gets, and what they must not break."""

import shlex
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ...module_utils._base.errors import Refusal
from ...module_utils._base.versions import leading
from ...module_utils._environment.inventory import Described
from ...module_utils._formats.distributions import parse_metadata, wheel_identity
from ...module_utils._install.converge import Lack
from ...module_utils._install.gaps import Inventory, Shortfall
from ...module_utils._model.places import FileRef
from ...module_utils._model.plan import Plan
from .._catalog.requirements import Conflict, Packages, Selection, applying, conflicts, is_met
from .._store.records import Files
from .._store.store import Store

_MOST_NAMED = 5


def dependency_kind(plan: Plan, facts: Mapping[str, Any], asked: Mapping[str, list[str]]) -> list[Any]:
    """asked holds the requirements and constraints, which the board works out."""
    board = [facts["machine"], facts["l4t"], plan.cuda.version, plan.capability]
    return [*board, leading(plan.place.python.version, 2), plan.place.python.glibc, asked]


def defaults_in(shortfall: Shortfall) -> list[str]:
    return [line for key, lines in shortfall.asked.items() for line in lines if line not in shortfall.essentials[key]]


def unmet_by(files: Files, lines: Sequence[str]) -> list[str]:
    identities = (wheel_identity(file["filename"]) for file in files)
    versions = {name: Described(version=version, requires=[]) for name, version in identities}
    return [line for line in lines if not all(is_met(each, versions) for each in applying([line], {}))]


def _described(wheel_file: Path) -> Described:
    with zipfile.ZipFile(wheel_file) as wheel:
        member = next(
            name for name in wheel.namelist() if name.endswith(".dist-info/METADATA") and name.count("/") == 1
        )
        metadata = parse_metadata(wheel.read(member).decode("utf-8", "replace").replace("\r\n", "\n"))
    return {"version": metadata.version, "requires": list(metadata.declared)}


def conflict_text(found: Sequence[Conflict], venv: str) -> tuple[str, str]:
    """What would break, and the command that removes those packages."""
    names = dict.fromkeys(conflict.package for conflict in found)
    command = shlex.join([f"{venv}/bin/python", "-m", "pip", "uninstall", *names])
    more = f"; and {len(found) - _MOST_NAMED} more" if found[_MOST_NAMED:] else ""
    return "; ".join(map(str, found[:_MOST_NAMED])) + more, command


def _planned(plan: Plan) -> Packages:
    """What the pair and the extensions need is among the requirements already."""
    return {name: {"version": version, "requires": []} for name, version in plan.pytorch.versions.items()}


def refuse_conflicts(plan: Plan, inventory: Inventory, new: Packages, spared: Iterable[str] = ()) -> None:
    """new are the dependencies that change. spared are those that may yet get a version that fits."""
    before = {**inventory.outside, **inventory.own}
    after = {**before, **{name: each for name, each in _planned(plan).items() if name in plan.pytorch.install}, **new}
    holders = set(inventory.own) - {*new, *plan.pytorch.install, *spared}
    if found := conflicts(before, after, holders, inventory.markers):
        broken, command = conflict_text(found, plan.place.path)
        raise Refusal(
            f"This would break what is installed in {plan.place.path}: {broken}. Add that package to "
            f"jetson_pytorch_packages, so that versions which fit are chosen, or remove it and run again: {command}"
        )


def wheels_to_install(plan: Plan, lack: Lack, inventory: Inventory, resolved: Files, store: Store) -> list[FileRef]:
    files = {wheel_identity(file["filename"])[0]: file for file in resolved}
    offered = {name: _described(store.path_of(file["sha256"])) for name, file in files.items()}
    present = {**(inventory.outside if inventory.may_use_outside else {}), **inventory.own, **_planned(plan)}
    other_file = [name for name, sha256 in inventory.files.items() if name in files and files[name]["sha256"] != sha256]
    selection = Selection(present, offered, inventory.markers)
    names = selection.to_install(
        lack.asked["requirements"], lack.asked["constraints"], [*inventory.unsound, *other_file]
    )
    refuse_conflicts(plan, inventory, {name: offered[name] for name in names})
    return [FileRef(file["filename"], file["sha256"]) for name, file in files.items() if name in names]

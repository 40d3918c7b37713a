"""A board's Python dependencies: which set serves it, which of its wheels it gets, and what they must not break."""

import shlex
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ...module_utils._base.changes import ABSENT, PACKAGE, PRESENT, Change
from ...module_utils._base.errors import Refusal
from ...module_utils._base.versions import leading, numbers
from ...module_utils._environment.inventory import Described, described
from ...module_utils._formats.distributions import (
    canonical,
    is_unnamed,
    requirement_name,
    wheel_identity,
    wheel_metadata,
)
from ...module_utils._install.converge import Lack
from ...module_utils._install.gaps import Inventory, Shortfall
from ...module_utils._model.gpu_packages import asked_by, is_jetpacks_library
from ...module_utils._model.places import FileRef
from ...module_utils._model.plan import Plan
from .._catalog.requirements import Conflict, Packages, Selection, applying, conflicts, is_met
from .._requirements.sorting import needs_of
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


def offered_in(resolved: Files, store: Store) -> dict[str, Described]:
    return described(
        {found.name: found for found in (wheel_metadata(str(store.path_of(file["sha256"]))) for file in resolved)}
    )


def unplanned_needs(plan: Plan, offered: Packages, markers: Mapping[str, str]) -> set[str]:
    """The GPU packages that these turn out to need, and that the plan does not have yet."""
    planned = {*plan.pytorch.versions, *plan.pytorch.provided, *map(requirement_name, plan.requirements)}
    needs = needs_of(plan.requirements, offered, markers, plan.application.no_deps)
    return {wish.name for wish in needs if asked_by(wish.name)} - planned


def _as_relaxed(packages: Packages, plan: Plan) -> Packages:
    """As the board will have them, without the needs that the plan overrules."""
    uses_jetpack = bool(numbers(plan.pytorch.runtime.cuda))

    def holds(name: str, line: str) -> bool:
        return name not in plan.application.no_deps and not (
            uses_jetpack and is_jetpacks_library(requirement_name(line))
        )

    return {
        name: {**each, "requires": [line for line in each["requires"] if holds(name, line)]}
        for name, each in packages.items()
    }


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
    before = _as_relaxed({**inventory.outside, **inventory.own}, plan)
    after = {**before, **{name: each for name, each in _planned(plan).items() if name in plan.pytorch.install}, **new}
    holders = set(inventory.own) - {*new, *plan.pytorch.install, *spared}
    if found := conflicts(before, after, holders, inventory.markers):
        broken, command = conflict_text(found, plan.place.path)
        raise Refusal(
            f"This would break what is installed in {plan.place.path}: {broken}. Add that package to "
            f"jetson_pytorch_packages, so that versions which fit are chosen, or remove it and run again: {command}"
        )


def _present(plan: Plan, inventory: Inventory) -> Packages:
    return {**(inventory.outside if inventory.may_use_outside else {}), **inventory.own, **_planned(plan)}


def guessed_changes(plan: Plan, lack: Lack, inventory: Inventory) -> list[Change]:
    """For dependencies that no board has resolved yet."""
    present, place = _as_relaxed(_present(plan, inventory), plan), plan.place.path
    unmet = Selection(present, {}, inventory.markers).lacking(lack.asked["requirements"], lack.asked["constraints"])
    bounds = dict.fromkeys(inventory.unsound, "") | {canonical(each.name): str(each.specifier) for each in unmet}
    changes = []
    for name, bound in sorted(bounds.items()):
        old = present[name]["version"] if name in present else None
        text = f"replace {name} {old} with {name}{bound} in {place}" if old else f"install {name}{bound} in {place}"
        changes.append(Change("pytorch", text, PACKAGE, name, bound or PRESENT, old or ABSENT, place))
    changes.append(Change("pytorch", f"install whatever else pip finds that the packages in {place} need"))
    return [change._replace(is_estimate=True) for change in changes]


def wheels_to_install(plan: Plan, lack: Lack, inventory: Inventory, resolved: Files, store: Store) -> list[FileRef]:
    files = {wheel_identity(file["filename"])[0]: file for file in resolved}
    offered = _as_relaxed(offered_in(resolved, store), plan)
    present = _present(plan, inventory)
    other_file = [name for name, sha256 in inventory.files.items() if name in files and files[name]["sha256"] != sha256]
    new_unnamed = [name for name in filter(is_unnamed, offered) if name in other_file or name not in present]
    other_file += [requirement_name(line) for name in new_unnamed for line in offered[name]["requires"]]
    selection = Selection(_as_relaxed(present, plan), offered, inventory.markers)
    names = selection.to_install(
        lack.asked["requirements"], lack.asked["constraints"], [*inventory.unsound, *other_file]
    )
    for name in names & set(plan.pytorch.provided):
        raise Refusal(
            f"Your packages need another {name} than {plan.pytorch.provided[name]}, the installed GPU build, and the "
            f"index's would be written over it. List {name}-gpu. For the CPU's, uninstall that and list {name}."
        )
    refuse_conflicts(plan, inventory, {name: offered[name] for name in names})
    return [FileRef(file["filename"], file["sha256"]) for name, file in files.items() if name in names]

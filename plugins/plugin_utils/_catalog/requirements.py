"""Which requirements a board's packages meet, which packages a run must change, and whom that would break."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from packaging.requirements import InvalidRequirement, Requirement
from packaging.version import InvalidVersion, Version

from ...module_utils._base.versions import released
from ...module_utils._environment.inventory import Described
from ...module_utils._formats.distributions import canonical

Packages = Mapping[str, Described]  # By name.


class Conflict(NamedTuple):
    package: str
    version: str | None
    requirement: Requirement
    gets: str | None

    def __str__(self) -> str:
        gets = f"have {canonical(self.requirement.name)} {self.gets}" if self.gets else "lack it"
        return (
            f"{self.package} {self.version} needs {self.requirement.name}{self.requirement.specifier}, and would {gets}"
        )


def applying(lines: Iterable[str], markers: Mapping[str, str], extra: str = "") -> Iterator[Requirement]:
    """Those that hold on this board. pip passes over a line that it cannot read, and so does this."""
    for line in lines:
        try:
            requirement = Requirement(line)
            if requirement.marker is None or requirement.marker.evaluate({**markers, "extra": extra}):
                yield requirement
        except (InvalidRequirement, InvalidVersion):
            continue


def is_for_other_boards(line: str, markers: Mapping[str, str]) -> bool:
    try:
        marker = Requirement(line).marker
        return marker is not None and not marker.evaluate({**markers, "extra": ""})
    except (InvalidRequirement, InvalidVersion):
        return False


def is_met(requirement: Requirement, packages: Packages) -> bool:
    package = packages.get(canonical(requirement.name))
    try:
        found = (package["version"] or "") if package else ""
        return package is not None and any(
            requirement.specifier.contains(Version(each), True) for each in (found, released(found))
        )
    except InvalidVersion:
        return True


def conflicts(before: Packages, after: Packages, holders: Iterable[str], markers: Mapping[str, str]) -> list[Conflict]:
    """What these packages need and have now, and would no longer have."""
    versions = {name: package["version"] for name, package in after.items()}
    return [
        Conflict(name, versions[name], each, versions.get(canonical(each.name)))
        for name in sorted(holders)
        for each in applying(after[name]["requires"], markers)
        if is_met(each, before) and not is_met(each, after)
    ]


@dataclass
class Selection:
    """Takes from a resolved set only what the board lacks, so that a version which fits stays, as with pip."""

    present: Packages
    offered: Packages
    markers: Mapping[str, str]

    def _unmet(
        self, roots: Sequence[str], bounds: Sequence[str], taken: set[str]
    ) -> Iterator[tuple[Requirement, list[str]]]:
        """Each with the packages through which it is needed, the nearest first."""
        chosen = {**self.present, **{name: self.offered[name] for name in taken}}
        limits, seen = list(applying(bounds, self.markers)), set()
        queue: list[tuple[Requirement, list[str]]] = [(each, []) for each in applying(roots, self.markers)]
        for requirement, chain in queue:
            name = canonical(requirement.name)
            wanted = [requirement, *(limit for limit in limits if canonical(limit.name) == name)]
            if lacking := next((each for each in wanted if not is_met(each, chosen)), None):
                yield lacking, chain
                continue
            for extra in sorted({"", *requirement.extras}):
                if (name, extra) not in seen:
                    seen.add((name, extra))
                    queue += [
                        (each, [name, *chain]) for each in applying(chosen[name]["requires"], self.markers, extra)
                    ]

    def _cure(self, requirement: Requirement, chain: Sequence[str], taken: set[str]) -> str | None:
        """The offered version, or else that of the package which asks for something that the set does not have."""
        name = canonical(requirement.name)
        if name not in taken and is_met(requirement, self.offered):
            return name
        others = (each for each in chain if each in self.offered and each not in taken)
        return next((each for each in others if self.offered[each]["version"] != self.present[each]["version"]), None)

    def lacking(self, roots: Sequence[str], bounds: Sequence[str]) -> list[Requirement]:
        return [requirement for requirement, _ in self._unmet(roots, bounds, set())]

    def to_install(self, roots: Sequence[str], bounds: Sequence[str], afresh: Iterable[str]) -> set[str]:
        taken = set(afresh) & set(self.offered)
        while cures := {cure for unmet in self._unmet(roots, bounds, taken) if (cure := self._cure(*unmet, taken))}:
            taken |= cures
        return taken

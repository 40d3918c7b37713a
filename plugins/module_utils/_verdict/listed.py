"""Reading requirements takes the library packaging. The controller has it, and on a board an environment's pip does."""

from typing import Callable, Dict, List, Optional, Sequence

from .._base.typed import TypedDict
from .._environment.inventory import Described
from .._formats.distributions import requirement_name
from .._process.account import Account
from .._process.child import run_probe


class Listed(TypedDict):
    """A requirement that holds on this board."""

    name: str
    specifier: str
    url: Optional[str]
    extras: List[str]
    is_met: bool
    lacking: List[str]  # What its extras need.


Reader = Callable[[Sequence[str], Dict[str, Described], Dict[str, str]], Optional[List[Listed]]]


def read_listed(
    lines: "Sequence[str]", packages: "Dict[str, Described]", markers: "Dict[str, str]", library: str = "packaging"
) -> "List[Listed]":
    """Self-contained, so that it can be a probe. pip passes over a line that it cannot read, and so does this."""
    import contextlib
    import importlib
    import re

    parse = importlib.import_module(library + ".requirements").Requirement
    canonical = importlib.import_module(library + ".utils").canonicalize_name
    version_of = importlib.import_module(library + ".version").Version

    def holds(line: str, extra: str) -> bool:
        with contextlib.suppress(ValueError):
            marker = parse(line).marker
            return marker is None or bool(marker.evaluate(dict(markers, extra=extra)))
        return False

    def read(line: str) -> "Listed":
        each = parse(line)
        package = packages.get(canonical(each.name))
        is_met = package is not None
        with contextlib.suppress(ValueError):
            found = (package["version"] or "") if package else ""
            versions = {found, re.sub(r"^([\d.]+)a0(\+.*)?$", r"\1", found)}  # A snapshot passes for its release.
            is_met = package is not None and any(each.specifier.contains(version_of(one), True) for one in versions)
        declared = package["requires"] if package else []
        needed = {canonical(parse(need).name) for extra in each.extras for need in declared if holds(need, extra)}
        return {
            "name": canonical(each.name),
            "specifier": str(each.specifier),
            "url": each.url,
            "extras": sorted(each.extras),
            "is_met": is_met,
            "lacking": sorted(needed - set(packages)),
        }

    return [read(line) for line in lines if holds(line, "")]


def reader_in(python: str, account: Account) -> Reader:
    def read(lines: Sequence[str], packages: Dict[str, Described], markers: Dict[str, str]) -> Optional[List[Listed]]:
        names = set(map(requirement_name, lines))  # The needs of all would not fit on a command line.
        brief = {name: each if name in names else {**each, "requires": []} for name, each in packages.items()}
        return run_probe(python, read_listed, lines, brief, markers, "pip._vendor.packaging", account=account).answer

    return read

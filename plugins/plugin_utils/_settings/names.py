"""Those of a host's variables that only look like ours."""

import difflib
import re
from collections.abc import Iterable

from .variables import DECLARED

_PREFIX = "jetson_"


def _spelt(name: str) -> str:
    return re.sub(r"[\W_]+", "_", name.lower()).strip("_")


def _shares_only_first_word(one: str, other: str) -> bool:
    """A long one, such as pytorch, would make any two names seem close."""
    (first, _, rest), (other_first, _, other_rest) = one.partition("_"), other.partition("_")
    return first == other_first and not difflib.get_close_matches(rest, [other_rest])


def _nearest(name: str, known: list[str]) -> str | None:
    spelt = _spelt(name)
    if not spelt.startswith(_PREFIX):
        return next(iter(difflib.get_close_matches(spelt, known, 1, 0.9)), None)
    stem, stems = spelt.removeprefix(_PREFIX), [each.removeprefix(_PREFIX) for each in known]
    with_those_words = [each for each in stems if set(stem.split("_")) <= set(each.split("_"))]
    alike = [each for each in stems if not _shares_only_first_word(stem, each)]
    matches = difflib.get_close_matches(stem, alike, 1, 0.7) or difflib.get_close_matches(stem, with_those_words, 1, 0)
    return _PREFIX + matches[0] if matches else None


def misspellings(names: Iterable[str]) -> dict[str, str | None]:
    """Near misses, with what was meant, and other unknown names that have a role's prefix.

    A name that is like none of ours, such as jetson_ip, is the host project's own.
    """
    suspects = [name for name in names if len(name) < 100 and re.match(r"(?i)\W?j", name)]
    known = sorted(each.variable.name for each in DECLARED)
    roles = {"detect", *(owner for each in DECLARED for owner in each.variable.owners.split())} - {"playbooks"}
    prefixes = tuple(f"{_PREFIX}{role}_" for role in roles)
    nearest = {name: _nearest(name, known) for name in suspects if name not in known}
    return {name: meant for name, meant in nearest.items() if meant or _spelt(name).startswith(prefixes)}


def name_warnings(names: Iterable[str]) -> list[str]:
    return [
        f"edgeml.jetson has no variable {name!a}, so it has no effect. "
        + (f"Did you mean {meant}?" if meant else "docs/variables.md lists those that it has.")
        for name, meant in sorted(misspellings(names).items())
    ]

"""Names the known failures behind a text, likeliest first."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypedDict

import yaml
from packaging.specifiers import SpecifierSet

from ...module_utils._base.errors import Refusal
from ...module_utils._base.versions import leading
from ...module_utils._facts.hardware_tables import COMPUTE_CAPABILITIES
from .._catalog import values
from .pasted import Pasted, read
from .phrases import ends_of

FAILURES_FILE = Path(__file__).parents[1] / "data" / "known_failures.yml"
# A clue or the board lifts a possible cause above a likely one. Nothing lifts either above a sure one.
WEIGHTS = {"sure": 100, "likely": 20, "possible": 10}
CLUE_WEIGHT, BOARD_WEIGHT = 15, 12


class Conditions(TypedDict, total=False):
    soc: list[str]
    l4t: str
    cudnn: str
    python: str
    lacks_cuda: str


class _BoundPattern(TypedDict):
    text: str
    only_on: Conditions


_Note = TypedDict("_Note", {"text": str, "for": Conditions})


class Failure(TypedDict, total=False):
    """The keys of an entry in known_failures.yml that are read here."""

    id: str
    section: str
    cause: str
    fix: str
    notes: list[_Note]
    patterns: dict[str, list[str | _BoundPattern]]
    only_on: Conditions
    likelier_on: Conditions
    unless: list[str]
    clues: list[str]
    proof: list[str]
    fallback: bool


class _Board:
    """What the facts say. Any of it may be unknown."""

    def __init__(self, facts: Any) -> None:
        facts = values.plain(facts) or {}
        if not isinstance(facts, Mapping):
            raise Refusal("explain takes ansible_facts.jetson as its argument, or nothing.")
        self._facts = facts.get("jetson") or facts

    def _fact(self, path: str) -> Any:
        return values.nested(self._facts, path)

    def _meets(self, name: str, wanted: Any) -> bool | None:
        if name == "soc":
            return self._fact("soc") in wanted if self._fact("soc") else None
        if name == "lacks_cuda":
            toolkits = self._fact("cuda.toolkits")
            if not isinstance(toolkits, list):
                return None
            return not any(_within(toolkit, wanted) for toolkit in toolkits)
        return _within(self._fact({"l4t": "l4t", "cudnn": "cudnn", "python": "python.version"}[name]), wanted)

    def may_meet(self, conditions: Conditions | None) -> bool:
        return all(self._meets(*condition) is not False for condition in (conditions or {}).items())

    def is_known_to_meet(self, conditions: Conditions) -> bool:
        return all(self._meets(*condition) for condition in conditions.items())

    def compute_capability(self) -> str | None:
        stated = str(self._fact("gpu.compute_capability"))
        return stated if re.fullmatch(r"\d\d?\.\d", stated) else COMPUTE_CAPABILITIES.get(str(self._fact("soc")))


def _within(version: Any, versions: str) -> bool | None:
    release = leading(str(version), 3)
    return release in SpecifierSet(versions) if release else None


@cache
def known_failures() -> dict[str, Failure]:
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    sections: dict[str, list[Failure]] = yaml.load(FAILURES_FILE.read_text(encoding="utf-8"), Loader=loader)
    return {entry["id"]: {**entry, "section": section} for section, entries in sections.items() for entry in entries}


def patterns_of(failure: Failure) -> Iterator[tuple[str, str, Conditions | None]]:
    """The strength, the phrase and the conditions of each pattern."""
    for strength, patterns in failure.get("patterns", {}).items():
        for pattern in patterns:
            yield (
                (strength, pattern, None)
                if isinstance(pattern, str)
                else (strength, pattern["text"], pattern["only_on"])
            )


def _mentions(pasted: Pasted, phrases: list[str]) -> bool:
    return any(any(ends_of(phrase, pasted)) for phrase in phrases)


def _matches(failure: Failure, pasted: Pasted, board: _Board) -> dict[int, int]:
    """The weight of each match, by where it ends."""
    weights: dict[int, int] = {}
    for strength, phrase, conditions in patterns_of(failure):
        if (ends := list(ends_of(phrase, pasted))) and board.may_meet(conditions):
            weights.update({end: max(WEIGHTS[strength], weights.get(end, 0)) for end in ends})
    if weights and (not board.may_meet(failure.get("only_on")) or _mentions(pasted, failure.get("unless", []))):
        return {}
    return weights


def _support(failure: Failure, pasted: Pasted, board: _Board) -> int:
    typical_board = "likelier_on" in failure and board.is_known_to_meet(failure["likelier_on"])
    return (
        CLUE_WEIGHT * _mentions(pasted, [*failure.get("clues", []), *failure.get("proof", [])])
        + BOARD_WEIGHT * typical_board
    )


def _advice(failure: Failure, board: _Board) -> dict[str, str]:
    notes = [note["text"] for note in failure.get("notes", []) if board.is_known_to_meet(note["for"])]
    fix = " ".join([failure["fix"], *notes])
    if capability := board.compute_capability():
        fix = fix.replace("<compute capability>", capability)
    return {"id": failure["id"], "cause": failure["cause"], "fix": fix}


def explain(text: Any, facts: Any = None, is_from_a_check: bool = False) -> list[dict[str, str]]:
    """A check has looked at the board, so where its text lacks a cause's proof, that cause is ruled out."""
    board, pasted, failures = _Board(facts), read(text), known_failures()
    matches = {
        name: _matches(failure, pasted, board)
        for name, failure in failures.items()
        if not (is_from_a_check and "proof" in failure and not _mentions(pasted, failure["proof"]))
    }
    accounted_for = {
        end
        for name, weights in matches.items()
        for end, weight in weights.items()
        if weight > WEIGHTS["possible"] and not failures[name].get("fallback")
    }
    scores = {
        name: max(weights.values()) + _support(failures[name], pasted, board)
        for name, weights in matches.items()
        if weights and not (failures[name].get("fallback") and weights.keys() <= accounted_for)
    }
    return [_advice(failures[name], board) for name in sorted(scores, key=lambda name: -scores[name])]


def known_failure(id: str, facts: Any = None) -> dict[str, str]:
    """For a check that has found the cause itself, so the entry's conditions are not asked."""
    return _advice(known_failures()[id], _Board(facts))

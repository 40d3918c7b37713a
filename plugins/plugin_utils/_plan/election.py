"""Which board of a kind compiles. Every board works this out for itself, and all get the same answer."""

from collections.abc import Mapping
from typing import Any

from .._catalog.values import nested, plain

_MERITS = ("is_under_way", "fits", "memory_mb", "has_objects", "cores", "free_bytes")


def elect(candidates: Mapping[str, Mapping[str, Any]]) -> str:
    """candidates maps each board to its plan's line for one build."""
    return max(sorted(candidates), key=lambda board: [candidates[board][merit] for merit in _MERITS])


def pending_builds(variables: Mapping[str, Any]) -> list[dict[str, Any]]:
    return list(plain(nested(variables.get("__jetson"), "plan.builds") or []))


def announcements(builds: Mapping[str, list[dict[str, Any]]]) -> list[str]:
    """What will be built and where, from each board's pending builds."""
    kinds: dict[str, dict[str, dict[str, Any]]] = {}
    for board, lines in builds.items():
        for line in lines:
            kinds.setdefault(line["key"], {})[board] = line
    sentences = []
    for candidates in kinds.values():
        builder = elect(candidates)
        line, others = candidates[builder], sorted(set(candidates) - {builder})
        verb = "is being" if line["is_under_way"] else "will be"
        shared = f" {', '.join(others)} will get the result." if others else ""
        sentences.append(
            f"{line['title']} {verb} compiled on {builder}, in {line['folder']}. That takes {line['duration']}.{shared}"
        )
    return sentences

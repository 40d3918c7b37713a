"""Which board of a kind compiles. Every board works this out for itself, and all get the same answer."""

from collections.abc import Mapping

from ...module_utils._model.plan import BuildLine


def _merits(line: BuildLine) -> list[int]:
    return [line.is_under_way, line.fits, line.memory_mb, line.has_objects, line.cores, line.free_bytes]


def elect(candidates: Mapping[str, BuildLine]) -> str:
    """candidates maps each board to its plan's line for one build."""
    return max(sorted(candidates), key=lambda board: _merits(candidates[board]))


def announcements(builds: Mapping[str, list[BuildLine]]) -> list[str]:
    """What will be built and where, from each board's pending builds."""
    kinds: dict[str, dict[str, BuildLine]] = {}
    for board, lines in builds.items():
        for line in lines:
            kinds.setdefault(line.key, {})[board] = line
    sentences = []
    for candidates in kinds.values():
        builder = elect(candidates)
        line, others = candidates[builder], sorted(set(candidates) - {builder})
        verb = "is being" if line.is_under_way else "will be"
        shared = f" {', '.join(others)} will get the result." if others else ""
        sentences.append(
            f"{line.title} {verb} compiled on {builder}, in {line.folder}. That takes {line.duration}.{shared}"
        )
    return sentences

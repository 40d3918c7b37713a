"""The shapes of what the store and the lock file record. Both travel, and may come back edited or damaged."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from ...module_utils._environment.import_watch import SYSTEM_SCIENCE
from ...module_utils._environment.system_science import SCIPY_FOR_PYTHON_3_6
from ...module_utils._install.target import tools_of_our_own

Files = list[dict[str, str]]
_KIND_PARTS = ("CPU", "L4T", "CUDA", "GPU", "Python", "C library")


def is_file_record(value: Any) -> bool:
    """Its hash becomes a path in the store, and its name one on a board."""
    if not isinstance(value, dict):
        return False
    return bool(re.fullmatch(r"[0-9a-f]{64} [^/.\0][^/\0]*", f"{value.get('sha256')} {value.get('filename', 'x')}"))


def is_kind(value: Any) -> bool:
    asked = value[-1] if isinstance(value, list) and len(value) == len(_KIND_PARTS) + 1 else None
    return isinstance(asked, dict) and all(isinstance(asked.get(key), list) for key in ("requirements", "constraints"))


def differences(needed: Sequence[Any], recorded: Sequence[Any]) -> list[str]:
    """Why a set of dependencies that was resolved for one kind does not serve another.

    It does serve a board with fewer constraints or no toolkit, such as one flashed without JetPack's OpenCV and CUDA.
    """
    found = [
        f"{part} {theirs}, not {ours}"
        for part, ours, theirs in zip(_KIND_PARTS, needed, recorded, strict=False)
        if ours != theirs and not (part == "CUDA" and None in (ours, theirs))
    ]
    ours, theirs = needed[-1], recorded[-1]
    for key in ("requirements", "constraints"):
        found += [f"without {line}" for line in ours[key] if line not in theirs[key]]
    for key in ("no_deps", "options", "hashes"):
        found += [f"other {key}"] if ours.get(key) != theirs.get(key) else []
    spare = [*ours["requirements"], *tools_of_our_own(str(needed[_KIND_PARTS.index("Python")]))]
    spare += [*SYSTEM_SCIENCE, SCIPY_FOR_PYTHON_3_6]
    return found + [f"with {line}" for line in theirs["requirements"] if line not in spare]


def nearest_set(kind: Sequence[Any], sets: Sequence[Mapping[str, Any]]) -> tuple[Files | None, str]:
    """The files of a set that serves this kind, or else a sentence on the one that comes closest."""
    ranked = [(differences(kind, each["kind"]), each) for each in sets if is_kind(each.get("kind"))]
    if not ranked:
        return None, ""
    unlike, best = min(ranked, key=lambda pair: (len(pair[0]), pair[1]["kind"] != kind))
    return (None, f" The nearest were resolved for: {'; '.join(unlike[:8])}.") if unlike else (best["files"], "")

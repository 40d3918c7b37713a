"""The dependencies that the store has from earlier sets, so that resolving again downloads only what is new."""

import contextlib
import re
from collections.abc import Mapping, Sequence
from email.parser import HeaderParser
from typing import Any

from ...module_utils._formats.binaries import ZIP_ERRORS
from ...module_utils._formats.distributions import wheel_metadata_text
from ...module_utils._install.resolving import StoredWheel
from ...module_utils._model.places import FileRef
from .records import is_kind
from .store import Store

_FIELDS = ("Requires-Python", "Requires-Dist", "Provides-Extra")


def _metadata(store: Store, sha256: str) -> list[str]:
    """All of it that has a say in resolving."""
    headers = HeaderParser().parsestr(wheel_metadata_text(str(store.path_of(sha256))))
    return [f"{field}: {' '.join(str(value).split())}" for field in _FIELDS for value in headers.get_all(field, [])]


def stored_wheels(store: Store, kind: Sequence[Any]) -> list[StoredWheel]:
    """Those for the same CPU. None where a hash is asked for that only the file itself can give."""
    if not all(each.startswith("sha256:") for each in kind[-1].get("hashes", [])):
        return []
    sets = [each for each in store.all_of("sets").values() if is_kind(each.get("kind")) and each["kind"][0] == kind[0]]
    files = [*(file for each in sets for file in each["files"]), *(store.locked_set(kind) or [])]
    marks, wheels = store.all_of("marks"), []
    for sha256, filename in {file["sha256"]: file["filename"] for file in files}.items():
        with contextlib.suppress(StopIteration, *ZIP_ERRORS):
            if store.holds(sha256):
                own = [mark for mark, record in marks.items() if record["sha256"] == sha256]
                wheels.append(StoredWheel(FileRef(filename, sha256), _metadata(store, sha256), [sha256, *own]))
    return wheels


def note_marks(store: Store, marks: Mapping[str, str]) -> None:
    for mark, sha256 in marks.items():
        if re.fullmatch(r"[0-9a-f]{64} [0-9a-f]{64}", f"{mark} {sha256}"):
            store.write("marks", mark, {"sha256": sha256})

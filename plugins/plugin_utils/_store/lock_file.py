"""The user's record of every file that each kind of board got. docs/fleets.md describes its format."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

from ...module_utils._base.changes import write_atomically
from ...module_utils._base.errors import Refusal
from ...module_utils._facts.detect import Facts
from .._catalog.contents import StoredFile
from .._catalog.files import File
from .folder_lock import alone_in
from .record_shapes import LOCK_SHAPES
from .records import Files, nearest_set

FORMAT = 1
MAX_BYTES = 16 << 20
ANY_BOARD = "any board"
TO_UPDATE = "run once with -e jetson_lock_update=true"


def kind_label(facts: Facts | None) -> str:
    return f"{facts['soc']} {facts['machine']} L4T {facts['l4t']}" if facts else ANY_BOARD


class LockFile:
    """Enforces what it holds. Only while it is being updated does it take anything else."""

    def __init__(self, path: Path, is_updating: bool, label: str = ANY_BOARD, is_dry: bool = False) -> None:
        self.path, self.is_updating, self.label, self.is_dry = path, is_updating, label, is_dry

    def _read(self) -> dict[str, Any]:
        if not self.path.exists():
            if self.is_updating:
                return {}
            raise Refusal(f"There is no lock file {self.path}. Correct jetson_lock_file, or to make it, {TO_UPDATE}.")
        if self.path.stat().st_size > MAX_BYTES:
            raise Refusal(
                f"{self.path} is no lock file: it is larger than the limit of {MAX_BYTES:,} bytes. "
                "Correct jetson_lock_file."
            )
        try:
            document = json.loads(self.path.read_bytes())
            if document["format"] > FORMAT:
                raise Refusal(f"{self.path} was written by a newer edgeml.jetson. Upgrade the collection.")
            kinds = dict(document["kinds"])
            if all(is_right(kind[part]) for kind in kinds.values() for part, is_right in LOCK_SHAPES.items()):
                return kinds
        except json.JSONDecodeError as error:
            raise Refusal(
                f"{self.path} is damaged at line {error.lineno}, or is no lock file: {error.msg}. Mend or restore it, "
                f"or delete it and {TO_UPDATE}."
            ) from None
        except (ValueError, LookupError, TypeError, RecursionError):
            pass
        raise Refusal(f"{self.path} is damaged, or is no lock file. Restore it, or delete it and {TO_UPDATE}.")

    def _entries(self, part: str) -> list[dict[str, Any]]:
        """This kind's own come first. A file or a build is the same for whichever kind it was recorded."""
        kinds = self._read()
        return [entry for label in sorted(kinds, key=lambda label: label != self.label) for entry in kinds[label][part]]

    def _record(self, part: str, key: str, entry: dict[str, Any]) -> None:
        if not self.is_updating or self.is_dry:
            return
        with alone_in(self.path.parent):
            kinds = self._read()
            kind = kinds.setdefault(self.label, {name: [] for name in LOCK_SHAPES})
            if entry not in kind[part]:
                entries = [entry, *(other for other in kind[part] if other[key] != entry[key])]
                kind[part] = sorted(entries, key=lambda each: (each.get("filename", ""), json.dumps(each[key])))
                document = {"format": FORMAT, "kinds": kinds}
                write_atomically(str(self.path), json.dumps(document, indent=2, sort_keys=True) + "\n")

    def refuse_new(self, what: str, hint: str = "") -> None:
        if not self.is_updating:
            raise Refusal(f"The lock file {self.path} does not have {what}.{hint} To add that, {TO_UPDATE}.")

    def hash_of(self, file: File) -> str | None:
        return next((each["sha256"] for each in self._entries("files") if each["origin"] == file.portable_origin), None)

    def hash_to_expect(self, file: File, expected: str | None) -> str | None:
        locked = self.hash_of(file)
        is_stated = file.sha256 or (file.path and os.path.exists(file.path))
        if locked and (locked == expected or not is_stated):
            return locked
        if locked and not self.is_updating:
            raise Refusal(
                f"{file.filename} has changed: its sha256 is {expected}, but the lock file {self.path} has {locked}. "
                f"Go back to that file, or to accept the new one, {TO_UPDATE}."
            )
        # A file that has moved to another address is still the same file.
        if not any(each["sha256"] == expected for each in self._entries("files")):
            self.refuse_new(f"{file.filename} from {file.place}")
        return expected

    def record_file(self, file: File, sha256: str) -> None:
        entry = {"filename": file.filename, "from": file.place, "origin": file.portable_origin, "sha256": sha256}
        self._record("files", "origin", entry)

    def dependencies(self, kind: Sequence[Any]) -> Files | None:
        files, hint = nearest_set(kind, self._entries("dependencies"))
        if files is None:
            self.refuse_new("the Python dependencies for this board and these packages", hint)
        return files

    def record_dependencies(self, kind: Sequence[Any], files: Files) -> None:
        self._record("dependencies", "kind", {"kind": list(kind), "files": files})

    def built(self, key: str) -> StoredFile | None:
        entry = next((each for each in self._entries("builds") if each["key"] == key), None)
        return cast(StoredFile, {name: value for name, value in entry.items() if name != "key"}) if entry else None

    def record_built(self, key: str, record: StoredFile) -> None:
        self._record("builds", "key", {**record, "key": key})

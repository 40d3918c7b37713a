"""The artifact store on the controller. docs/internals.md describes its format."""

import contextlib
import fcntl
import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ..module_utils._changes import read_text, write_atomically
from ..module_utils._errors import Refusal
from ..module_utils._hashes import file_sha256
from ._files import File
from ._packing import folder_sha256
from ._sources import sources, without_secrets

FORMAT = "v1"


def digest_of(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _refuse_web_page(path: Path) -> None:
    with path.open("rb") as file:
        if file.read(1024).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
            raise Refusal("it is an HTML page, such as a login or an error page, and not the file")


class Store:
    def __init__(self, cache_dir: Path) -> None:
        self.root = cache_dir / FORMAT

    def path_of(self, sha256: str) -> Path:
        return self.root / "files" / sha256

    def holds(self, sha256: str) -> bool:
        return self.path_of(sha256).is_file() and file_sha256(str(self.path_of(sha256))) == sha256

    def _read(self, kind: str, key: str) -> Any:
        path = self.root / kind / f"{key}.json"
        try:
            return json.loads(read_text(str(path)) or "null")
        except ValueError:
            raise Refusal(f"{path} is damaged. Delete it and run again.") from None

    def _write(self, kind: str, key: str, value: Any) -> None:
        write_atomically(str(self.root / kind / f"{key}.json"), json.dumps(value, indent=2) + "\n")

    @contextlib.contextmanager
    def workspace(self, key: str) -> Iterator[Path]:
        """An empty folder, held by one worker or run at a time. The others wait, and then find the work done."""
        folder = self.root / "work" / key
        folder.parent.mkdir(parents=True, exist_ok=True)
        with open(f"{folder}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            try:
                yield folder
            finally:
                shutil.rmtree(folder, ignore_errors=True)

    def add(self, path: Path, sha256: str) -> None:
        self.path_of(sha256).parent.mkdir(parents=True, exist_ok=True)
        os.replace(path, self.path_of(sha256))

    def remembered(self, kind: str, subject: Any, work: Callable[[], Any]) -> Any:
        """The result of slow work on a subject, done once for all boards and runs."""
        key = digest_of([kind, subject])
        with self.workspace(key):
            if (result := self._read(kind, key)) is None:
                self._write(kind, key, result := work())
            return result

    def known_hash(self, file: File) -> str | None:
        """The published hash, else that of the user's own file, else the one recorded at the first download."""
        if file.sha256:
            return file.sha256
        if file.path and os.path.isfile(file.path):
            return file_sha256(file.path)
        if file.path and os.path.isdir(file.path):
            return folder_sha256(file.path)
        return (self._read("pins", file.origin) or {}).get("sha256")

    def _wrong_hash(self, file: File, expected: str, found: str) -> Refusal:
        if file.sha256:
            return Refusal(f"it has the wrong hash: its sha256 is {found}, not {expected}")
        return Refusal(
            f"it has changed: its sha256 is {found}, but the first download's was {expected}. If you trust the new "
            f"file, give its sha256 in an entry of {file.variable}"
        )

    def obtain(
        self, file: File, expected: str | None, inspect: Callable[[Path], dict[str, Any]], say: Callable[[str], None]
    ) -> dict[str, Any]:
        """Have the file in the store, and return what is in it. One that inspect refuses is not kept or recorded."""
        problems = []
        with self.workspace(expected or file.origin) as folder:
            expected = expected or self.known_hash(file)
            if expected and self.holds(expected):
                return {**inspect(self.path_of(expected)), "sha256": expected}
            for source, fetch in sources(file):
                say(without_secrets(f"Fetching {file.filename} from {source}"))
                try:
                    fetch(folder / "file")
                    _refuse_web_page(folder / "file")
                    found = file_sha256(str(folder / "file"))
                    if expected and found != expected:
                        raise self._wrong_hash(file, expected, found)
                    contents = inspect(folder / "file")
                except Refusal as refusal:
                    problems.append(without_secrets(f"{source} - {str(refusal).rstrip('.')}."))
                    continue
                self.add(folder / "file", found)
                if not file.sha256 and not file.path:
                    self._write("pins", file.origin, {"filename": file.filename, "sha256": found})
                return {**contents, "sha256": found}
        way_out = f"Run again, or give a good address or a local copy with {file.variable}."
        raise Refusal("\n".join([f"No usable {file.filename} could be had.", *problems, way_out]))

    def built(self, key: str) -> dict[str, Any] | None:
        """What the build with this key made, if the file is still there."""
        record: dict[str, Any] | None = self._read("builds", key)
        return record if record and self.path_of(record["sha256"]).is_file() else None

    def add_built(self, key: str, path: Path, record: dict[str, Any]) -> None:
        self.add(path, record["sha256"])
        self._write("builds", key, record)

    def dependency_set(self, kind: Any, make: Callable[[Path], list[dict[str, str]]]) -> list[dict[str, str]]:
        """The wheels for one kind of board. The first to ask makes them, as files named by hash in the given folder."""
        key = digest_of(kind)
        with self.workspace(key) as folder:
            files: list[dict[str, str]] | None = (self._read("sets", key) or {}).get("files")
            if files is None or not all(self.holds(file["sha256"]) for file in files):
                files = make(folder)
                for file in files:
                    if file_sha256(str(folder / file["sha256"])) != file["sha256"]:
                        raise Refusal(f"{file['filename']} was damaged on its way from the board. Run again.")
                    self.add(folder / file["sha256"], file["sha256"])
                self._write("sets", key, {"files": files})
            return files

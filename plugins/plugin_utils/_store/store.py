"""The artifact store on the controller. docs/internals.md describes its format."""

import contextlib
import fcntl
import hashlib
import json
import os
import shutil
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ...module_utils._base.addresses import address_of
from ...module_utils._base.changes import read_text, write_atomically
from ...module_utils._base.errors import Refusal
from ...module_utils._base.hashes import file_sha256
from ...module_utils._formats.distributions import requirement_name, wheel_identity
from ...module_utils._formats.unpacking import SUFFIX
from ...module_utils._formats.wheel_size import megabytes
from .._catalog.contents import FileContents, StoredFile
from .._catalog.files import File
from .download import NO_ROOM, is_web_page
from .following import unpacking_meanwhile
from .lock_file import TO_UPDATE, LockFile
from .packing import folder_sha256
from .progress import DEPENDENCIES, awaiting
from .record_shapes import STORE_SHAPES
from .records import Files, is_kind, nearest_set
from .sources import Network, first_accepted, size_in, sources
from .transfer import Transfer

FORMAT = "v1"
PART_SECONDS = 7 * 86400  # How long an unfinished download is kept.
Inspect = Callable[[Path], FileContents]
Say = Callable[[str], None]
Waiting = contextlib.AbstractContextManager[None]
_SILENTLY = contextlib.nullcontext()


def digest_of(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _refuse_web_page(path: Path) -> None:
    with path.open("rb") as file:
        if is_web_page(file.read(1024)):
            raise Refusal("it is an HTML page, such as a login or an error page, and not the file")


class DiskFull(Refusal):
    """No other source would help."""


def _unopened(_: Path) -> FileContents:
    return {}


class Store:
    def __init__(self, cache_dir: Path, network: Network | None = None, lock: LockFile | None = None) -> None:
        self.root, self.network, self.lock = cache_dir / FORMAT, network or Network(), lock

    def path_of(self, sha256: str) -> Path:
        return self.root / "files" / sha256

    def holds(self, sha256: str) -> bool:
        return self.path_of(sha256).is_file() and file_sha256(str(self.path_of(sha256))) == sha256

    def read(self, kind: str, key: str) -> Any:
        """A damaged record counts as none, so that its work is done again."""
        try:
            record = json.loads(read_text(str(self.root / kind / f"{key}.json")) or "null")
        except (ValueError, RecursionError):
            return None
        return record if STORE_SHAPES[kind](record) else None

    def all_of(self, kind: str) -> dict[str, Any]:
        keys = sorted(path.stem for path in (self.root / kind).glob("*.json"))
        return {key: record for key in keys if (record := self.read(kind, key))}

    def write(self, kind: str, key: str, value: Any) -> None:
        with self._alone("records"):
            write_atomically(str(self.root / kind / f"{key}.json"), json.dumps(value, indent=2) + "\n")

    def _lock_path(self, key: str) -> Path:
        return self.root / "work" / f"{key}.lock"

    @contextlib.contextmanager
    def _alone(self, key: str, waiting: Waiting = _SILENTLY) -> Iterator[None]:
        try:
            self._lock_path(key).parent.mkdir(parents=True, exist_ok=True)
            with self._lock_path(key).open("a") as lock:
                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    with waiting:
                        fcntl.flock(lock, fcntl.LOCK_EX)
                yield
        except OSError as error:
            if error.errno not in NO_ROOM:
                raise
            free = shutil.disk_usage(next(filter(Path.exists, self.root.parents))).free
            raise DiskFull(
                f"The controller has too little space for {self.root.parent}: {error.strerror}, and {megabytes(free)} "
                "is free. Free some space, or choose a folder on a larger disk, and run again."
            ) from None

    @contextlib.contextmanager
    def workspace(self, key: str, waiting: Waiting = _SILENTLY) -> Iterator[Path]:
        """An empty folder, held by one worker or run at a time. The others wait, and then find the work done."""
        folder = self.root / "work" / key
        with self._alone(key, waiting):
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
        if (result := self.read(kind, key)) is not None:
            return result
        if self.root.exists() and not os.access(self.root, os.W_OK):
            return work()  # A bundle on a read-only drive.
        with self.workspace(key):
            if (result := self.read(kind, key)) is None:
                self.write(kind, key, result := work())
            return result

    def known_hash(self, file: File) -> str | None:
        """The published hash, else that of the user's own file, else the lock file's, else the first download's."""
        if file.sha256:
            return file.sha256
        if file.path and os.path.isfile(file.path):
            return file_sha256(file.path)
        if file.path and os.path.isdir(file.path):
            return folder_sha256(file.path)
        if self.lock and (locked := self.lock.hash_of(file)):
            return locked
        keys = dict.fromkeys([file.origin, file.former_origin, file.portable_origin])  # A bundle has the last.
        pins = (self.read("pins", key) for key in keys)
        return next((pin["sha256"] for pin in pins if pin), None)

    def _wrong_hash(self, file: File, expected: str, found: str) -> Refusal:
        if file.sha256 or file.build:
            return Refusal(f"it has the wrong hash: its sha256 is {found}, not {expected}")
        witness = "the lock file's is" if self.lock and self.lock.hash_of(file) else "the first download's was"
        then = f", and {TO_UPDATE}" if self.lock and not self.lock.is_updating else ""
        return Refusal(
            f"it has changed: its sha256 is {found}, but {witness} {expected}. If you trust the new "
            f"file, give its sha256 in an entry of {file.variable}{then}"
        )

    def part_of(self, file: File) -> Path:
        """Where it lies while it is being downloaded."""
        return self.root / f"work/{file.origin}.part"

    def _transfer(self, file: File, expected: str | None, say: Say) -> Transfer:
        return Transfer(file.filename, expected, self.part_of(file), self.network.timeout, say)

    def is_out_of_reach(self, file: File, expected: str | None) -> bool:
        """Whether it is neither here nor anywhere that this run may look."""
        if sources(file, self.network, self._transfer(file, expected, print)):
            return False
        return not (expected and self.holds(expected))

    def size_of(self, file: File, expected: str | None) -> int | None:
        """Of the stored copy, or else as the first source says that knows."""
        if expected and self.path_of(expected).is_file():
            return self.path_of(expected).stat().st_size
        places = sources(file, self.network, self._transfer(file, expected, print))
        return next(filter(None, map(size_in, places)), None)

    def missing(self, names: Sequence[str], hint: str = "") -> Refusal:
        return Refusal(
            f"jetson_offline is set, and the store in {self.root.parent} lacks {', '.join(names)}.{hint} Set "
            "jetson_cache_dir to a bundle that was made for this kind of board with the same variables."
        )

    def _drop_old_parts(self) -> None:
        for path in (self.root / "work").glob("*.part*"):
            with contextlib.suppress(FileNotFoundError):
                if path.stat().st_mtime < time.time() - PART_SECONDS:
                    path.unlink()

    def _fetch(self, file: File, expected: str | None, inspect: Inspect, say: Say, folder: Path) -> StoredFile:
        def accept(path: Path, found: str) -> StoredFile:
            _refuse_web_page(path)
            if expected and found != expected:
                raise self._wrong_hash(file, expected, found)
            finish_unpacking()
            with contextlib.suppress(FileNotFoundError):
                (folder / f"{found}{SUFFIX}").rename(path.with_suffix(SUFFIX))
            return {**inspect(path), "sha256": found}

        if expected and self.path_of(expected).exists():
            say(f"The store's copy of {file.filename} is damaged")
        if not expected and (self.root / f"pins/{file.origin}.json").exists():
            say(f"The recorded hash of {file.filename} is damaged, so this download counts as the first")
        transfer = self._transfer(file, expected, say)
        places = sources(file, self.network, transfer)
        self._drop_old_parts()
        try:
            with unpacking_meanwhile(transfer.part, folder, file.filename) as finish_unpacking:
                contents = first_accepted(places, self.network.retries, transfer, folder / "file", accept)
        except Refusal as problems:
            way_out = f"Run again, or give a good address or a local copy with {file.variable}."
            lines = (f"No usable {file.filename} could be had.", str(problems), way_out)
            raise Refusal("\n".join(filter(None, lines))) from None
        self.add(folder / "file", contents["sha256"])
        transfer.discard()
        if not (file.sha256 or file.path or file.build):
            self.write("pins", file.origin, {"filename": file.filename, "sha256": contents["sha256"]})
        return contents

    def _fetch_once(self, file: File, expected: str | None, inspect: Inspect, say: Say) -> StoredFile:
        """Those who waited for a fetch that failed share its failure: thirty boards do not sit out thirty timeouts.

        It is left in the lock's file. A file that inspect refused may suit another board, so that is not shared.
        """
        note, opened = self._lock_path(file.origin), []
        asked = digest_of([file.urls, file.git, expected, repr(self.network)])[:8]
        before = read_text(str(note))

        def watched(path: Path) -> FileContents:
            opened.append(path)
            return inspect(path)

        with self.workspace(file.origin, awaiting(file.filename, say)) as folder:
            expected = expected or self.known_hash(file)
            if expected and self.holds(expected):
                return {**inspect(self.path_of(expected)), "sha256": expected}
            if (left := note.read_text(encoding="utf-8", errors="replace")) != before and left.startswith(asked):
                raise Refusal(left.partition("\n")[2])
            try:
                return self._fetch(file, expected, watched, say, folder)
            except Refusal as refusal:
                if not opened:
                    note.write_text(f"{asked} {uuid.uuid4()}\n{refusal}", encoding="utf-8", errors="replace")
                raise

    def _have(self, file: File, expected: str | None, inspect: Inspect, say: Say) -> StoredFile:
        if expected and self.holds(expected):
            return {**inspect(self.path_of(expected)), "sha256": expected}
        if self.network.is_offline and self.is_out_of_reach(file, expected):
            raise self.missing([file.filename])
        return self._fetch_once(file, expected, inspect, say)

    def obtain(self, file: File, expected: str | None, inspect: Inspect, say: Say) -> StoredFile:
        """Have the file in the store, and return what is in it. One that inspect refuses is not kept or recorded."""
        expected = expected or self.known_hash(file)
        if self.lock and not file.build:
            expected = self.lock.hash_to_expect(file, expected)
        contents = self._have(file, expected, inspect, say)
        if self.lock and not file.build:
            self.lock.record_file(file, contents["sha256"])
        return contents

    def built(self, key: str) -> StoredFile | None:
        """What the build with this key made, if the file is still there."""
        records = (self.lock.built(key) if self.lock else None, self.read("builds", key))
        return next((record for record in records if record and self.path_of(record["sha256"]).is_file()), None)

    def add_built(self, key: str, path: Path, record: StoredFile) -> None:
        self.add(path, record["sha256"])
        self.write("builds", key, record)
        if self.lock:
            self.lock.record_built(key, record)

    def recover(self, file: File, say: Say) -> bool:
        """Whether a file that has no address of its own is here, or could be had again."""
        try:
            self._have(file, file.sha256, _unopened, say)
        except DiskFull:
            raise
        except Refusal:
            return False
        return True

    def check_built(self, key: str, title: str, say: Say) -> None:
        """Afterwards, built has a sound result or none. The lock file's is never replaced by building again."""
        locked = self.lock.built(key) if self.lock else None
        if self.lock and not locked:
            self.lock.refuse_new(f"a build of {title} with this source and these options")
        for record in filter(None, (locked, self.read("builds", key))):
            if self.recover(File(record["filename"], sha256=record["sha256"], build=key), say):
                if self.lock:
                    self.lock.record_built(key, record)
                return
            if self.lock and not self.lock.is_updating:
                raise Refusal(
                    f"The lock file {self.lock.path} has a build of {title} that the store lacks, and no two builds "
                    f"are the same. Name a store or bundle that has it in jetson_mirror, or to build anew, {TO_UPDATE}."
                )
            if os.access(self.root, os.W_OK):
                self.path_of(record["sha256"]).unlink(missing_ok=True)
            elif self.path_of(record["sha256"]).exists():
                raise self.missing([f"a sound build of {title}"])

    def _recorded_set(self, kind: Sequence[Any]) -> tuple[Files | None, str]:
        if self.lock and (files := self.lock.dependencies(kind)) is not None:
            return files, ""
        if record := self.read("sets", digest_of(kind)):
            return record["files"], ""
        return nearest_set(kind, list(self.all_of("sets").values()) if self.network.is_offline else [])

    def _lost(self, kind: Sequence[Any], files: Files, say: Say) -> list[str]:
        """The index is not asked for a package that has an address of its own."""
        lines = kind[-1]["requirements"] if is_kind(kind) else []
        own = {requirement_name(line) for line in lines if address_of(line)}
        wheels = [
            File(wheel["filename"], sha256=wheel["sha256"], index=wheel_identity(wheel["filename"])[0] not in own)
            for wheel in files
        ]
        return [wheel.filename for wheel in wheels if not self.recover(wheel, say)]

    def ready_set(self, kind: Sequence[Any], say: Say) -> Files | None:
        """The wheels for one kind of board, all in the store, or None if a board must resolve them."""
        files, hint = self._recorded_set(kind)
        lost = (
            ["the Python dependencies for this board and these packages"]
            if files is None
            else self._lost(kind, files, say)
        )
        if lost and self.network.is_offline:
            raise self.missing(lost, hint)
        return None if lost else files

    def locked_set(self, kind: Sequence[Any]) -> Files | None:
        return self.lock.dependencies(kind) if self.lock else None

    def _make_set(self, kind: Sequence[Any], make: Callable[[Path], Files], folder: Path) -> Files:
        files = make(folder)
        for file in files:
            if not (folder / file["sha256"]).exists() and self.path_of(file["sha256"]).exists():
                continue
            if file_sha256(str(folder / file["sha256"])) != file["sha256"]:
                raise Refusal(f"{file['filename']} was damaged on its way from the board. Run again.")
            self.add(folder / file["sha256"], file["sha256"])
        if self.lock and (locked := self.locked_set(kind)) is not None:
            if other := [file["filename"] for file in locked if not self.holds(file["sha256"])]:
                raise Refusal(
                    f"The index no longer gives the {', '.join(other)} of the lock file {self.lock.path}; a wheel that "
                    "pip compiles is never the same twice. Name a store or bundle that has it in jetson_mirror, or "
                    f"delete each entry of the lock file's dependencies that lists it, and {TO_UPDATE}."
                )
            return locked
        self.write("sets", digest_of(kind), {"files": files, "kind": kind})
        return files

    def dependency_set(self, kind: Sequence[Any], make: Callable[[Path], Files], say: Say = print) -> Files:
        """The wheels for one kind of board. The first to ask makes those that are new, named by hash in the folder."""
        if self.network.is_offline:
            files = self.ready_set(kind, say) or []
        else:
            with self.workspace(digest_of(kind), awaiting(DEPENDENCIES, say)) as folder:
                ready = self.ready_set(kind, say)
                files = self._make_set(kind, make, folder) if ready is None else ready
        if self.lock:
            self.lock.record_dependencies(kind, files)
        return files

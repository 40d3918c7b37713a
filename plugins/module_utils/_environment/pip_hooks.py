"""Runs in the environment's Python, around pip. pip still chooses every file, with the board's own settings.

Its downloads carry on after a break, and it does not download what the store has. It moves what was unpacked ahead,
and compiles on several cores.
"""

import compileall
import contextlib
import email.utils
import glob
import hashlib
import importlib
import json
import os
import shutil
import sys
import types
import zipfile
from typing import IO, Any, Callable, Dict, Iterable, Iterator, List, NamedTuple, Optional, Set, Tuple

from .._formats.unpacking import CHUNK_BYTES, member_name, unpack_arriving

_FIRST_UNTRIED_PIP = 27  # A user's own environment may have one. It downloads in its own way.
_HEADWAY_BYTES = 1 << 20  # A try that gained this much is carried on at once, and not counted as a retry.
_FILES_PER_COMPILER, _MOST_COMPILERS = 50, 6
_AS_IT_IS = {"Accept-Encoding": "identity"}


class Hooks(NamedTuple):
    """A mark tells one file of an index from every other: it is the published sha256, or else made up."""

    unpacked: Dict[str, str] = {}  # The folders, by the real paths of their wheels.  # noqa: RUF012
    downloads: Optional[str] = None  # Each lies there as <mark>.part, and then as <mark>.<sha256>.
    unpacks: bool = False
    stored: Dict[str, List[str]] = {}  # By mark, its sha256 and a wheel with just its metadata.  # noqa: RUF012


def _move_unpacked(folders: Dict[str, str]) -> None:
    usual_open: Any = zipfile.ZipFile.open
    usual_copy: Any = shutil.copyfileobj

    def open_member(wheel: zipfile.ZipFile, member: Any, *arguments: Any, **options: Any) -> Any:
        stream = usual_open(wheel, member, *arguments, **options)
        if isinstance(member, zipfile.ZipInfo) and wheel.filename:
            stream.origin = (wheel.filename, member)
        return stream

    def copy(source: Any, target: Any, *arguments: Any) -> None:
        wheel, member = getattr(source, "origin", ("", None))
        folder = folders.get(os.path.realpath(wheel))
        if member and folder:
            ready = os.path.join(folder, member_name(member.header_offset, member.CRC, member.file_size))
            with contextlib.suppress(OSError):
                if os.path.getsize(ready) == member.file_size:
                    made = os.fstat(target.fileno())
                    os.chown(ready, -1, made.st_gid)
                    os.chmod(ready, made.st_mode)
                    os.replace(ready, target.name)
                    return
        usual_copy(source, target, *arguments)

    setattr(zipfile.ZipFile, "open", open_member)  # noqa: B010
    setattr(shutil, "copyfileobj", copy)  # noqa: B010


def _compile_on_several_cores() -> None:
    """pip writes all of a wheel's files, and then asks for each one's bytecode."""
    usual_compile: Any = compileall.compile_file
    usual_copy: Any = shutil.copyfileobj
    written: List[str] = []
    compiled: Set[str] = set()

    def copy(source: Any, target: Any, *arguments: Any) -> None:
        usual_copy(source, target, *arguments)
        written.extend(filter(lambda name: name.endswith(".py"), [str(getattr(target, "name", ""))]))

    def start(paths: List[str]) -> int:
        child = os.fork()
        if not child:
            try:
                for path in paths:
                    usual_compile(path, force=True, quiet=2)
            finally:
                os._exit(0)
        return child

    def compile_file(path: str, **options: Any) -> Any:
        count = min(len(written) // _FILES_PER_COMPILER, len(os.sched_getaffinity(0)), _MOST_COMPILERS)
        if count > 1:
            for child in [start(written[first::count]) for first in range(count)]:
                os.waitpid(child, 0)
            compiled.update(written)
        written.clear()
        return usual_compile(path, **{**options, "force": path not in compiled})  # Else it is only checked.

    setattr(shutil, "copyfileobj", copy)  # noqa: B010
    setattr(compileall, "compile_file", compile_file)  # noqa: B010


def _version_of(headers: Any) -> Optional[str]:
    """A file that was changed in this very second may change again within it."""
    tag, changed, now = headers.get("ETag", "W/"), headers.get("Last-Modified"), headers.get("Date")
    if not tag.startswith("W/"):
        return str(tag)
    times = [email.utils.parsedate(each or "") for each in (changed, now)]
    return str(changed) if times[0] and times[1] and times[0] < times[1] else None


def _mark_and_size(session: Any, link: Any) -> Tuple[Optional[str], Optional[str]]:
    """The size is asked for only where no hash can tell a whole file."""
    if link.hash_name == "sha256" and link.hash.isalnum():
        return link.hash.lower(), None
    identity, size = [link.hash_name, link.hash], None
    if not link.hash_name:
        answer = session.head(link.url_without_fragment, headers=_AS_IT_IS, allow_redirects=True)
        size = answer.headers.get("Content-Length")
        identity = [link.url_without_fragment, _version_of(answer.headers), size]
        if answer.status_code != 200 or not all(identity):
            return None, None
    return hashlib.sha256(json.dumps(identity).encode()).hexdigest(), size


def _rest(session: Any, url: str, have: int) -> Iterator[bytes]:
    headers = {**_AS_IT_IS, **({"Range": f"bytes={have}-"} if have else {})}
    with session.get(url, headers=headers, stream=True) as answer:
        if have and answer.status_code == 416:
            return
        importlib.import_module("pip._internal.network.utils").raise_for_status(answer)
        span, _, total = answer.headers.get("Content-Range", "").partition("/")
        reached = int(span.split()[-1].split("-")[0]) if answer.status_code == 206 else 0
        total = total if answer.status_code == 206 else answer.headers.get("Content-Length", "")
        if reached <= have:  # A server that knows no ranges starts again.
            for chunk in answer.raw.stream(CHUNK_BYTES >> 4, decode_content=False):
                yield chunk[max(have - reached, 0) :]
                reached += len(chunk)
        if total.isdigit() and reached < int(total):
            raise ConnectionResetError(f"the download was cut short at {reached:,} of {int(total):,} bytes")


def _whole(session: Any, url: str, part: IO[bytes]) -> Iterator[bytes]:
    """What has arrived before, and then the rest, which is added to it."""
    broken = importlib.import_module("pip._vendor.urllib3.exceptions").HTTPError
    part.seek(0)
    yield from iter(lambda: part.read(CHUNK_BYTES), b"")
    while True:
        have = part.tell()
        try:
            for chunk in _rest(session, url, have):
                part.write(chunk)
                yield chunk
            return
        except (broken, ConnectionResetError):
            if part.tell() < have + _HEADWAY_BYTES:
                raise


class _Downloads:
    def __init__(self, hooks: Hooks, folder: str, usual: Callable[..., Tuple[str, str]]) -> None:
        self._hooks, self._folder, self._usual = hooks, folder, usual
        self.stand_ins: Dict[str, List[Tuple[str, str]]] = {}  # By path, the hashes of the file that it stands for.
        self.handed_over: List[str] = []

    def _download(self, session: Any, link: Any, mark: str) -> str:
        for finished in glob.glob(os.path.join(glob.escape(self._folder), f"{mark}.{'[0-9a-f]' * 64}")):
            return finished
        with open(os.path.join(self._folder, f"{mark}.part"), "a+b") as part:
            chunks, digest = _whole(session, link.url_without_fragment, part), hashlib.sha256()
            if link.is_wheel and self._hooks.unpacks:
                sha256 = unpack_arriving(chunks, self._folder)
            else:
                for chunk in chunks:
                    digest.update(chunk)
                sha256 = digest.hexdigest()
            part.flush()
            os.fsync(part.fileno())
        os.rename(part.name, os.path.join(self._folder, f"{mark}.{sha256}"))
        return os.path.join(self._folder, f"{mark}.{sha256}")

    def fetch(self, downloader: Any, link: Any, location: str) -> Tuple[str, str]:
        is_archive = link.filename.endswith((".whl", ".tar.gz", ".zip"))
        mark, size = _mark_and_size(downloader._session, link) if is_archive else (None, None)
        if mark is None:
            return self._usual(downloader, link, location)
        path = os.path.join(location, link.filename)
        if link.is_wheel and mark in self._hooks.stored:
            sha256, stand_in = self._hooks.stored[mark]
            shutil.copyfile(stand_in, path)
            self.stand_ins[path] = [("sha256", sha256), (link.hash_name or "", link.hash or "")]
        else:
            self.handed_over.append(self._download(downloader._session, link, mark))
            os.link(self.handed_over[-1], path)
            if size not in (None, str(os.path.getsize(path))):
                self.forget(path)
        return path, ""

    def forget(self, path: str) -> None:
        for kept in self.handed_over:
            with contextlib.suppress(FileNotFoundError):
                if os.path.samefile(kept, path):
                    os.unlink(kept)

    def copy(self, source: str, target: str) -> bool:
        """Whether a second name has done in place of a copy."""
        is_ours = any(os.path.exists(kept) and os.path.samefile(kept, source) for kept in self.handed_over)
        if is_ours:
            os.link(source, target)
        return is_ours


def _take_over_downloads(hooks: Hooks, folder: str) -> None:
    importlib.import_module("pip._internal.commands.wheel")  # First, or some pips trip over their own imports.
    network = importlib.import_module("pip._internal.network.download")
    hashes = importlib.import_module("pip._internal.utils.hashes")
    usual_check, usual_copy = hashes.Hashes.check_against_path, shutil.copy
    downloads = _Downloads(hooks, folder, network.Downloader.__call__)

    def fetch_each(batch: Any, links: Iterable[Any], location: str) -> Iterator[Tuple[Any, Tuple[str, str]]]:
        return ((link, downloads.fetch(getattr(batch, "_downloader", batch), link, location)) for link in links)

    def check(wanted: Any, path: str) -> None:
        known = downloads.stand_ins.get(path)
        try:
            if known is None:
                usual_check(wanted, path)
            elif not any(wanted.is_hash_allowed(*each) for each in known):
                wanted._raise({"sha256": types.SimpleNamespace(hexdigest=lambda: known[0][1])})
        except hashes.HashMismatch:
            downloads.forget(path)
            raise

    network.Downloader.__call__ = lambda downloader, link, location: downloads.fetch(downloader, link, location)
    if hasattr(network, "BatchDownloader"):
        network.BatchDownloader.__call__ = fetch_each
    hashes.Hashes.check_against_path = check
    setattr(shutil, "copy", lambda old, new: new if downloads.copy(old, new) else usual_copy(old, new))  # noqa: B010


def main() -> None:
    with open(os.path.join(sys.argv[0], "hooks.json"), encoding="utf-8") as file:
        hooks, wheel = json.load(file)
    hooks = Hooks(*hooks)
    sys.path[:0] = filter(None, [wheel])
    if not hooks.downloads:
        _move_unpacked(hooks.unpacked)
        _compile_on_several_cores()
    elif int(importlib.import_module("pip").__version__.split(".")[0]) < _FIRST_UNTRIED_PIP:
        _take_over_downloads(hooks, hooks.downloads)
    sys.exit(importlib.import_module("pip._internal.cli.main").main())

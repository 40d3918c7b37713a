"""Takes pip's downloads over: they carry on after a break, and what the store has is not downloaded at all.

A mark tells one file of an index from every other. It is the published sha256, or else made from the server's headers.
"""

import contextlib
import email.utils
import glob
import gzip
import hashlib
import importlib
import json
import os
import re
import shutil
import traceback
import types
import zipfile
import zlib
from typing import IO, Any, Callable, Dict, Iterable, Iterator, List, NamedTuple, Optional, Tuple

from .._formats.unpacking import CHUNK_BYTES, unpack_arriving

_HEADWAY_BYTES = 1 << 20  # A try that gained this much is carried on at once, and not counted as a retry.
_AS_IT_IS = {"Accept-Encoding": "identity"}


class Downloading(NamedTuple):
    folder: str  # Each file lies there as <mark>.part, and then as <mark>.<sha256>.
    unpacks: bool
    stored: Dict[str, List[str]]  # By mark, a wheel's sha256 and the path of one that has just its metadata.


def _version_of(headers: Any) -> Optional[Tuple[str, str]]:
    """A header and its value. A file that was changed in this very second may change again within it."""
    tag, changed, now = headers.get("ETag", "W/"), headers.get("Last-Modified"), headers.get("Date")
    if not tag.startswith("W/"):
        return "ETag", str(tag)
    times = [email.utils.parsedate(each or "") for each in (changed, now)]
    return ("Last-Modified", str(changed)) if times[0] and times[1] and times[0] < times[1] else None


class _Remote(NamedTuple):
    url: str
    mark: str
    size: Optional[str] = None  # These two are asked for only where no hash can tell a whole file.
    version: Optional[Tuple[str, str]] = None


class _UnsoundError(Exception):
    """What has arrived of a file with no hash is damaged, or of another version."""


def _identified(session: Any, link: Any) -> Optional[_Remote]:
    url = link.url_without_fragment
    if link.hash_name == "sha256" and link.hash.isalnum():
        return _Remote(url, link.hash.lower())
    identity, size, version = [link.hash_name, link.hash], None, None
    if not link.hash_name:
        answer = session.head(url, headers=_AS_IT_IS, allow_redirects=True)
        size, version = answer.headers.get("Content-Length"), _version_of(answer.headers)
        place, _, query = re.sub(r"(?<=//)[^/]*@", "", url).partition("?")
        # A query may name the file, or hold a secret, which the store must not give away.
        identity = [place, hashlib.sha256(query.encode()).hexdigest()[:8], version, size]
        if answer.status_code != 200 or not all(identity):
            return None
    return _Remote(url, hashlib.sha256(json.dumps(identity).encode()).hexdigest(), size, version)


def _is_intact(path: str, is_zip: bool) -> bool:
    """By the archive's own checksums."""
    try:
        if is_zip:
            with zipfile.ZipFile(path) as archive:
                return archive.testzip() is None
        with gzip.open(path) as packed:
            while packed.read(CHUNK_BYTES):
                pass
        return True
    except (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error):
        return False


def _is_for_a_build() -> bool:
    """A new pip can fetch a source package's tools in its own process. Those must be the real ones."""
    return any("build_env" in frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(None))


def _rest(session: Any, remote: _Remote, have: int) -> Iterator[bytes]:
    headers = {**_AS_IT_IS, **({"Range": f"bytes={have}-"} if have else {})}
    with session.get(remote.url, headers=headers, stream=True) as answer:
        if have and answer.status_code == 416:
            return
        importlib.import_module("pip._internal.network.utils").raise_for_status(answer)
        span, _, total = answer.headers.get("Content-Range", "").partition("/")
        reached = int(span.split()[-1].split("-")[0]) if answer.status_code == 206 else 0
        total = total if answer.status_code == 206 else answer.headers.get("Content-Length", "")
        if "text/html" in answer.headers.get("Content-Type", "") and total.isdigit() and int(total) < have:
            raise ConnectionResetError("a web page, such as a login, came in place of the rest of the file")
        if have and remote.version and answer.headers.get(*remote.version) != remote.version[1]:
            raise _UnsoundError
        if reached <= have:  # A server that knows no ranges starts again.
            for chunk in answer.raw.stream(CHUNK_BYTES >> 4, decode_content=False):
                yield chunk[max(have - reached, 0) :]
                reached += len(chunk)
        if total.isdigit() and reached < int(total):
            raise ConnectionResetError(f"the download was cut short at {reached:,} of {int(total):,} bytes")


def _whole(session: Any, remote: _Remote, part: IO[bytes]) -> Iterator[bytes]:
    """What has arrived before, and then the rest, which is added to it."""
    broken = importlib.import_module("pip._vendor.urllib3.exceptions").HTTPError
    part.seek(0)
    yield from iter(lambda: part.read(CHUNK_BYTES), b"")
    while True:
        have = part.tell()
        try:
            for chunk in _rest(session, remote, have):
                part.write(chunk)
                yield chunk
            return
        except (broken, ConnectionResetError):
            if part.tell() < have + _HEADWAY_BYTES:
                raise


class _Downloads:
    def __init__(self, order: Downloading, usual: Callable[..., Tuple[str, str]]) -> None:
        self._order, self._folder, self._usual = order, order.folder, usual
        self.stand_ins: Dict[str, List[Tuple[str, str]]] = {}  # By path, the hashes of the file that it stands for.
        self.handed_over: List[str] = []

    def _files_of(self, remote: _Remote, ending: str) -> List[str]:
        return glob.glob(os.path.join(glob.escape(self._folder), f"{remote.mark}.{ending}"))

    def _download(self, session: Any, link: Any, remote: _Remote) -> str:
        mark = remote.mark
        for finished in self._files_of(remote, "[0-9a-f]" * 64):
            return finished
        with open(os.path.join(self._folder, f"{mark}.part"), "a+b") as part:
            chunks, digest = _whole(session, remote, part), hashlib.sha256()
            if link.is_wheel and self._order.unpacks:
                sha256 = unpack_arriving(chunks, self._folder)
            else:
                for chunk in chunks:
                    digest.update(chunk)
                sha256 = digest.hexdigest()
            part.flush()
            os.fsync(part.fileno())
        os.rename(part.name, os.path.join(self._folder, f"{mark}.{sha256}"))
        return os.path.join(self._folder, f"{mark}.{sha256}")

    def _sound_download(self, session: Any, link: Any, remote: _Remote) -> Optional[str]:
        """pip checks a hash. Without one, what an earlier try has left must prove itself."""
        is_old = bool(self._files_of(remote, "*"))
        with contextlib.suppress(_UnsoundError):
            path = self._download(session, link, remote)
            if remote.size is None:
                return path
            is_zip = not link.filename.endswith(".tar.gz")
            if remote.size == str(os.path.getsize(path)) and (not is_old or _is_intact(path, is_zip)):
                return path
        for path in self._files_of(remote, "*"):
            os.unlink(path)
        return None

    def fetch(self, downloader: Any, link: Any, location: str) -> Tuple[str, str]:
        is_archive = link.filename.endswith((".whl", ".tar.gz", ".zip"))
        remote = _identified(downloader._session, link) if is_archive and not _is_for_a_build() else None
        path = os.path.join(location, link.filename)
        if remote and link.is_wheel and remote.mark in self._order.stored:
            sha256, stand_in = self._order.stored[remote.mark]
            shutil.copyfile(stand_in, path)
            self.stand_ins[path] = [("sha256", sha256), (link.hash_name or "", link.hash or "")]
            return path, ""
        kept = self._sound_download(downloader._session, link, remote) if remote else None
        if kept is None:
            return self._usual(downloader, link, location)
        self.handed_over.append(kept)
        os.link(kept, path)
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


def take_over_downloads(order: Downloading) -> None:
    importlib.import_module("pip._internal.commands.wheel")  # First, or some pips trip over their own imports.
    network = importlib.import_module("pip._internal.network.download")
    hashes = importlib.import_module("pip._internal.utils.hashes")
    usual_check, usual_copy = hashes.Hashes.check_against_path, shutil.copy
    downloads = _Downloads(order, network.Downloader.__call__)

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

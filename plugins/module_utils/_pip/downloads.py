"""Takes pip's downloads over: they carry on after a break, and what the store has is not downloaded at all.

A mark tells one file of an index from every other. It is the published sha256, or else made from the server's headers.
"""

import contextlib
import email.utils
import glob
import hashlib
import importlib
import json
import os
import re
import shutil
import types
from typing import IO, Any, Callable, Dict, Iterable, Iterator, List, NamedTuple, Optional, Tuple

from .._formats.unpacking import CHUNK_BYTES, unpack_arriving

_HEADWAY_BYTES = 1 << 20  # A try that gained this much is carried on at once, and not counted as a retry.
_AS_IT_IS = {"Accept-Encoding": "identity"}


class Downloading(NamedTuple):
    folder: str  # Each file lies there as <mark>.part, and then as <mark>.<sha256>.
    unpacks: bool
    stored: Dict[str, List[str]]  # By mark, a wheel's sha256 and the path of one that has just its metadata.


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
        place = re.sub(r"(?<=//)[^/]*@|\?.*", "", link.url_without_fragment)  # No secret leaves a trace in the store.
        identity = [place, _version_of(answer.headers), size]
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
    def __init__(self, order: Downloading, usual: Callable[..., Tuple[str, str]]) -> None:
        self._order, self._folder, self._usual = order, order.folder, usual
        self.stand_ins: Dict[str, List[Tuple[str, str]]] = {}  # By path, the hashes of the file that it stands for.
        self.handed_over: List[str] = []

    def _download(self, session: Any, link: Any, mark: str) -> str:
        for finished in glob.glob(os.path.join(glob.escape(self._folder), f"{mark}.{'[0-9a-f]' * 64}")):
            return finished
        with open(os.path.join(self._folder, f"{mark}.part"), "a+b") as part:
            chunks, digest = _whole(session, link.url_without_fragment, part), hashlib.sha256()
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

    def fetch(self, downloader: Any, link: Any, location: str) -> Tuple[str, str]:
        is_archive = link.filename.endswith((".whl", ".tar.gz", ".zip"))
        mark, size = _mark_and_size(downloader._session, link) if is_archive else (None, None)
        if mark is None:
            return self._usual(downloader, link, location)
        path = os.path.join(location, link.filename)
        if link.is_wheel and mark in self._order.stored:
            sha256, stand_in = self._order.stored[mark]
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

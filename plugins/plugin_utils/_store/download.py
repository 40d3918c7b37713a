"""One try at one address. Run as a program: on macOS, a network call inside a forked Ansible worker kills the worker.

It reads an Order as JSON from standard input, and writes lines of JSON: its progress, and last its Outcome.
With the argument "size", it only asks how large the file is.
"""

import base64
import contextlib
import errno
import fcntl
import hashlib
import http.client
import json
import os
import shutil
import socket
import ssl
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path
from typing import IO, Any, NamedTuple
from urllib.parse import quote, unquote, urlsplit

PROGRESS_SECONDS = 5
TRICKLE_BYTES = 1024  # Less than this within the timeout is a stall.
PASSING_STATUSES = (408, 425, 429, 500, 502, 503, 504)
NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
# A Python from conda or python.org does not look here by itself.
SYSTEM_CERTIFICATES = ("/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem")


class Order(NamedTuple):
    url: str
    login: str
    part: str  # What has arrived so far. part.json says where from.
    limit: int
    timeout: float
    has_hash: bool  # The caller can tell if the pieces do not belong together.


class Outcome(NamedTuple):
    problem: str | None = None
    may_pass: bool = False
    is_disk_full: bool = False


class _Redirects(urllib.request.HTTPRedirectHandler):
    """The login follows a redirect only within its own server."""

    def redirect_request(self, *arguments: Any, **options: Any) -> urllib.request.Request | None:
        old, new = arguments[0], super().redirect_request(*arguments, **options)
        login = old.get_header("Authorization")
        if new and login and urlsplit(new.full_url)[:2] == urlsplit(old.full_url)[:2]:
            new.add_unredirected_header("Authorization", login)
        return new


def is_web_page(start: bytes) -> bool:
    return start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")


def _trust() -> ssl.SSLContext:
    context = ssl.create_default_context()
    if not os.environ.get("SSL_CERT_FILE") and (system := next(filter(os.path.isfile, SYSTEM_CERTIFICATES), None)):
        context.load_verify_locations(system)
    return context


def open_address(url: str, login: str, timeout: float, headers: dict[str, str], method: str = "GET") -> Any:
    parts = urlsplit(url)
    url = parts._replace(path=quote(parts.path, safe="/%+:@,=~"), query=quote(parts.query, safe="%&=+/:,;@?")).geturl()
    request = urllib.request.Request(url, headers={"User-Agent": "edgeml.jetson", **headers}, method=method)
    if login:
        user, _, password = login.partition(":")
        encoded = base64.b64encode(f"{unquote(user)}:{unquote(password)}".encode()).decode()
        request.add_unredirected_header("Authorization", f"Basic {encoded}")
    opener = urllib.request.build_opener(_Redirects, urllib.request.HTTPSHandler(context=_trust()))
    return opener.open(request, timeout=timeout)


def outcome_of(error: Exception, timeout: float) -> Outcome:
    if isinstance(error, urllib.error.HTTPError):
        return Outcome(f"the server answered {error.code} {error.reason}", error.code in PASSING_STATUSES)
    cause = error.reason if isinstance(error, urllib.error.URLError) else error
    if isinstance(cause, TimeoutError):
        return Outcome(f"it stalled for {timeout:g} seconds", may_pass=True)
    if isinstance(cause, ssl.SSLCertVerificationError):
        return Outcome(f"{cause}. Check the controller's clock, and that it trusts the server or its proxy")
    if isinstance(cause, http.client.IncompleteRead | ConnectionResetError | ssl.SSLEOFError):
        return Outcome("the download was cut short", may_pass=True)
    if isinstance(cause, socket.gaierror):
        return Outcome(f"its host was not found: {cause}", cause.errno == socket.EAI_AGAIN)
    if isinstance(cause, OSError):
        is_network = isinstance(cause, ConnectionError) or cause.errno in (errno.ENETUNREACH, errno.EHOSTUNREACH)
        return Outcome(str(cause), is_network, cause.errno in NO_ROOM)
    return Outcome(str(cause))


def _say(**fields: Any) -> None:
    """This also ends a download whose run was killed, since the pipe is then broken."""
    try:
        print(json.dumps(fields), flush=True)
    except BrokenPipeError:
        os._exit(1)


def _version_of(response: Any) -> str | None:
    tag = response.headers.get("ETag") or "W/"
    return response.headers.get("Last-Modified") if tag.startswith("W/") else tag


def _ask_for_the_rest(order: Order, have: int, version: str | None) -> Any:
    """The answer, if it is the rest of the same file or else the whole of it."""
    headers = {"Range": f"bytes={have}-", **({"If-Range": version} if version else {})}
    try:
        response = open_address(order.url, order.login, order.timeout, headers)
    except urllib.error.HTTPError as error:
        if error.code != 416:
            raise
        return None
    is_the_rest = response.headers.get("Content-Range", "").startswith(f"bytes {have}-")
    if response.status != 206 or (is_the_rest and version in (None, _version_of(response))):
        return response
    response.close()
    return None


def _open(order: Order, file: IO[bytes]) -> Any:
    """Leaves in the file only what the answer continues."""
    note, address = Path(f"{order.part}.json"), hashlib.sha256(order.url.encode()).hexdigest()
    try:
        noted = json.loads(note.read_text())[address]
    except (OSError, ValueError, LookupError, TypeError):
        noted = None
    version = noted if isinstance(noted, str) and noted.isascii() and noted.isprintable() else None
    have = file.seek(0, os.SEEK_END)
    may_resume = have and (version or order.has_hash) and order.url.startswith("http")
    response = _ask_for_the_rest(order, have, version) if may_resume else None
    response = response or open_address(order.url, order.login, order.timeout, {})
    if response.status != 206:
        file.truncate(file.seek(0))
    note.write_text(json.dumps({address: _version_of(response)}))
    return response


def _receive(order: Order, response: Any, file: IO[bytes]) -> Outcome:
    too_large = Outcome(f"it is larger than the limit of {order.limit:,} bytes")
    start = received = file.tell()
    rest = int(response.headers.get("Content-Length") or 0)
    # A server may answer with less than the whole rest.
    whole = response.headers.get("Content-Range", "").rpartition("/")[2]
    total = int(whole) if whole.isdigit() else rest and start + rest
    if total > order.limit:
        return too_large
    if total - start > shutil.disk_usage(os.path.dirname(order.part)).free:
        return Outcome(f"{total - start:,} bytes are needed", is_disk_full=True)
    takes_ranges = response.status == 206 or response.headers.get("Accept-Ranges") == "bytes"
    _say(resumed_at=start, takes_ranges=takes_ranges, is_identified=bool(order.has_hash or _version_of(response)))
    began = shown = flowed = time.monotonic()
    mark, digest = received, hashlib.sha256()
    while chunk := response.read1(1 << 20):
        received, now = received + file.write(chunk), time.monotonic()
        digest.update(chunk)
        if received > order.limit:
            return too_large
        if received - mark >= TRICKLE_BYTES:
            mark, flowed = received, now
        elif now - flowed > order.timeout:
            raise TimeoutError
        if now - shown >= PROGRESS_SECONDS:
            shown = now
            _say(received=received, total=total, rate=(received - start) / (now - began))
    if received < total:
        return Outcome(f"the download was cut short at {received:,} of {total:,} bytes", may_pass=True)
    _say(sha256=None if start else digest.hexdigest())
    return Outcome()


def download(order: Order) -> Outcome:
    try:
        with open(order.part, "ab") as file:
            fcntl.flock(file, fcntl.LOCK_EX)  # The download of a run that was killed may still be writing.
            with _open(order, file) as response:
                return _receive(order, response, file)
    except (OSError, ValueError, http.client.HTTPException) as error:
        return outcome_of(error, order.timeout)


def size_at(url: str, login: str, timeout: float) -> int | None:
    with (
        contextlib.suppress(OSError, ValueError, TypeError, http.client.HTTPException),
        open_address(url, login, timeout, {}, "HEAD") as response,
    ):
        return None if response.headers.get_content_type() == "text/html" else int(response.headers["Content-Length"])
    return None


if __name__ == "__main__":
    given = json.load(sys.stdin)
    _say(**({"size": size_at(**given)} if sys.argv[1:] == ["size"] else download(Order(**given))._asdict()))

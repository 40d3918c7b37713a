"""Asks container registries, through the controller's skopeo, which knows the user's logins and mirrors."""

import contextlib
import errno
import json
import os
import re
import shutil
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...module_utils._base.errors import Refusal, last_lines
from .._catalog.files import InRegistry
from .download import PROGRESS_SECONDS
from .transfer import Interrupted

_MAY_PASS = re.compile(r"(?i)timeout|deadline|reset by peer|\bEOF\b|temporar|toomanyrequests|\b(429|50[0234]) [A-Z]")
_LOGIN = re.compile(r"(?i)unauthorized|denied|authentication")


def _skopeo() -> str:
    if program := shutil.which("skopeo"):
        return program
    raise Refusal("the controller has no skopeo to ask a registry with; install it, as with 'sudo apt install skopeo'")


def _failure(said: str) -> Exception:
    if os.strerror(errno.ENOSPC).lower() in said:
        return OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    reason = last_lines(re.sub(r'time="[^"]*" level=\w+ msg=', "", said), 2)
    hint = ". Check the name, and for a private image run 'skopeo login' on the controller" * bool(_LOGIN.search(said))
    return (Interrupted if _MAY_PASS.search(said) else Refusal)(reason + hint)


def _inspect(address: str, timeout: int, *options: str) -> bytes:
    command = [_skopeo(), f"--command-timeout={timeout}s", "inspect", "--raw", *options, f"docker://{address}"]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if done.returncode:
        raise _failure(done.stderr.decode(errors="replace"))
    return done.stdout


def _digest_for(index: Any, architecture: str) -> str:
    platforms = {each["digest"]: each.get("platform") or {} for each in index}
    for digest, platform in platforms.items():
        if (platform.get("os"), platform.get("architecture")) == ("linux", architecture):
            return str(digest)
    offered = sorted({str(platform.get("architecture")) for platform in platforms.values()} - {"unknown"})
    raise Refusal(f"it is only for {', '.join(offered)}, and this board is {architecture}")


def fetch_document(place: InRegistry, expected: str | None, timeout: int, target: Path) -> None:
    """A manifest whose hash is known is asked for by that, so that it still comes once its tag has moved."""
    if place.is_config:
        data = _inspect(place.address, timeout, "--config")
    else:
        data = _inspect(f"{place.repository}@sha256:{expected}" if expected else place.address, timeout)
        with contextlib.suppress(ValueError, LookupError, TypeError):  # Then it is no index of several.
            data = _inspect(
                f"{place.repository}@{_digest_for(json.loads(data)['manifests'], place.architecture)}", timeout
            )
    target.write_bytes(data)


def _bytes_in(folder: Path) -> int:
    size = 0
    for path in folder.glob("*"):
        with contextlib.suppress(OSError):
            size += path.stat().st_size
    return size


def fetch_layers(address: str, files: Path, folder: Path, timeout: int, tell: Callable[[int], int]) -> None:
    """Into files, by hash, and only those that are not there. tell gets the bytes under way, and returns all so far."""
    shutil.rmtree(folder / "image", ignore_errors=True)
    if not (folder / "sha256").is_symlink():
        (folder / "sha256").symlink_to(files)
    options = ("--quiet", "--remove-signatures", "--dest-oci-accept-uncompressed-layers", "--dest-shared-blob-dir=.")
    with subprocess.Popen(
        [_skopeo(), "copy", *options, f"docker://{address}", "oci:image"],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        errors="replace",
    ) as skopeo:
        seen, since = -1, time.monotonic()
        while True:
            try:
                said = skopeo.communicate(timeout=min(PROGRESS_SECONDS, timeout))[1]
                break
            except subprocess.TimeoutExpired:
                if (size := tell(_bytes_in(folder / "image"))) != seen:
                    seen, since = size, time.monotonic()
                elif time.monotonic() - since >= timeout:
                    skopeo.kill()
                    raise Interrupted(f"nothing came for {timeout} seconds") from None
    if skopeo.returncode:
        raise _failure(said)

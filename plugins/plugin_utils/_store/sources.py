"""How a file gets onto the controller: by a path, a mirror, an address, a git tag, the package index or a registry."""

import contextlib
import errno
import glob
import importlib.util
import json
import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from time import sleep
from typing import NamedTuple, TypeVar, cast
from urllib.parse import quote, unquote, urlsplit

from ...module_utils._base.addresses import public_address, split_login, without_secrets
from ...module_utils._base.errors import Refusal, last_lines
from ...module_utils._base.hashes import file_sha256
from ...module_utils._process.retries import pause_before
from .._catalog.entries import shipped_entries
from .._catalog.files import File
from .._catalog.wheel_names import WheelName
from . import download
from .packing import pack_folder, pack_git_tag
from .progress import Progress, watching
from .registry import fetch_document
from .transfer import MAX_FILE_BYTES, Interrupted, Transfer

Accepted = TypeVar("Accepted")
_ASKING_SECONDS = 4


@dataclass(frozen=True)
class Network:
    """How far the controller may go for a file, and how long it tries."""

    mirrors: tuple[str, ...] = ()
    is_offline: bool = False
    timeout: int = 60
    retries: int = 3


class Source(NamedTuple):
    name: str
    fetch: Callable[[Path], str | None]  # Writes the file or refuses, and returns the hash if it knows it.
    mirror: str | None = None
    url: str | None = None


def _copy(path: str, target: Path) -> None:
    if os.path.isdir(path):
        pack_folder(path, target)
        return
    if not os.path.isfile(path):
        raise Refusal("there is no such file on the controller")
    if os.path.getsize(path) > MAX_FILE_BYTES:
        raise Refusal(f"it is larger than the limit of {MAX_FILE_BYTES:,} bytes")
    shutil.copyfile(path, target)


def _controller_pip() -> list[str]:
    if importlib.util.find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    for folder in (f"{sysconfig.get_path('stdlib')}/ensurepip/_bundled", "/usr/share/python-wheels"):
        for wheel in glob.glob(f"{glob.escape(folder)}/pip-*.whl"):
            return [sys.executable, f"{wheel}/pip"]
    if program := shutil.which("pip3") or shutil.which("pip"):
        return [program]
    raise Refusal("the controller has no pip to ask the index with; install one, such as the python3-pip package")


def _bytes_in(folder: Path) -> int:
    size = 0
    for path in folder.rglob("*.whl"):
        with contextlib.suppress(OSError):
            size = max(size, path.stat().st_size)
    return size


def _from_index(file: File, transfer: Transfer, target: Path) -> None:
    """pip knows the user's index, mirror, certificates and credentials."""
    name = WheelName.parse(file.filename)
    python = name.python if "." in name.python else "3.12"
    requirement = f"{name.project}=={name.version}" + (f" --hash=sha256:{file.sha256}" if file.sha256 else "")
    (target.parent / "wanted.txt").write_text(requirement)
    options = [
        *("--no-deps", "--no-input", "--no-cache-dir", "--disable-pip-version-check", "--ignore-requires-python"),
        *("--only-binary=:all:", f"--python-version={python}", "--dest=.", "--requirement=wanted.txt"),
        f"--timeout={transfer.timeout}",
        *sorted({f"--platform={tag.platform}" for tag in name.tags} | {f"--abi={tag.abi}" for tag in name.tags}),
    ]
    # Constraints in the user's pip settings are for the controller's own packages.
    variables = dict(os.environ, PIP_CONSTRAINT=os.devnull, PIP_REQUIRE_VIRTUALENV="0", TMPDIR=str(target.parent))
    with (
        subprocess.Popen(
            [*_controller_pip(), "download", *options],
            cwd=target.parent,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        ) as pip,
        watching(file.filename, partial(_bytes_in, target.parent), None, transfer.say),
    ):
        errors = pip.communicate()[1]
    if pip.returncode and f"[Errno {errno.ENOSPC}]" in errors:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    if pip.returncode:
        raise Refusal(last_lines(without_secrets(errors), 5))
    fetched = next(target.parent.glob("*.whl"))
    if not file.sha256 and fetched.name != file.filename:
        raise Refusal(f"it offers {fetched.name} instead")
    fetched.rename(target)


def _names_one_file(filename: str) -> bool:
    """Some builds for different CUDA releases have the same name."""
    files = [wheel.file for entry in shipped_entries() for wheel in entry.wheels]
    return len({file.origin for file in files if file.filename == filename}) < 2


def _places_in_a_mirror(file: File, expected: str | None) -> list[str]:
    """A store or a bundle, a copy of the origin's tree, or a flat folder."""
    places = [f"v1/files/{expected}"] if expected else []
    places += [unquote(urlsplit(url).path).lstrip("/") for url in file.urls[:1] if url.startswith("http")]
    places += [file.filename] if not file.image and (expected or _names_one_file(file.filename)) else []
    return list(dict.fromkeys(place for place in places if place and ".." not in place.split("/")))


def _in_mirrors(file: File, network: Network, transfer: Transfer) -> Iterator[Source]:
    for mirror in network.mirrors:
        folder, mark, query = mirror.partition("?")
        if mirror.startswith("/") and not (os.path.exists(mirror) or network.is_offline):
            yield Source(mirror, partial(_copy, mirror))  # So that a refusal names it.
        for place in _places_in_a_mirror(file, transfer.expected):
            if mirror.startswith("/"):
                if os.path.isfile(path := os.path.join(mirror, place)):
                    yield Source(path, partial(_copy, path))
            elif not network.is_offline:
                url = f"{folder.rstrip('/')}/{quote(place, safe='/+')}{mark}{query}"
                yield Source(public_address(url), partial(transfer.download, url), mirror, url)


def _is_on_the_controller(address: str) -> bool:
    return address.startswith(("/", "file:"))


def sources(file: File, network: Network, transfer: Transfer) -> list[Source]:
    """In the order in which they are tried."""
    found = [Source(file.path, partial(_copy, file.path))] if file.path else []
    if network.is_offline and file.path and not os.path.exists(file.path):
        found = []
    if transfer.expected or not (file.path or file.build):
        found += _in_mirrors(file, network, transfer)
    for url in file.urls:
        if _is_on_the_controller(url) or not network.is_offline:
            found.append(Source(public_address(url), partial(transfer.download, url), url=url))
    if file.git and file.tag and (_is_on_the_controller(file.git) or not network.is_offline):
        found.append(Source(public_address(file.git), partial(pack_git_tag, file.git, file.tag)))
    if file.index and not network.is_offline:
        found.append(Source("the package index", partial(_from_index, file, transfer)))
    if file.image and not network.is_offline:
        found.append(Source(file.place, partial(fetch_document, file.image, transfer.expected, transfer.timeout)))
    return found


def size_in(source: Source) -> int | None:
    """Without a download."""
    if source.url is None:
        return os.path.getsize(source.name) if os.path.isabs(source.name) and os.path.isfile(source.name) else None
    url, login = split_login(source.url)
    asked = json.dumps({"url": url, "login": login, "timeout": _ASKING_SECONDS})
    with contextlib.suppress(subprocess.SubprocessError, ValueError):
        command = [sys.executable, "-I", download.__file__, "size"]
        said = subprocess.run(command, input=asked, capture_output=True, text=True, timeout=2 * _ASKING_SECONDS).stdout
        return cast(int | None, json.loads(said)["size"])
    return None


def first_accepted(
    waiting: Sequence[Source], retries: int, transfer: Transfer, target: Path, accept: Callable[[Path, str], Accepted]
) -> Accepted:
    """Every source has its turn before one is tried again. The refusal has a line for each."""
    problems: dict[str, str] = {}
    for number in range(retries + 1):
        if number:
            pause = pause_before(number)
            transfer.say(f"{transfer.filename}: {problems[waiting[0].name]}. Retry {number} of {retries} in {pause} s")
            sleep(pause)
        again: list[Source] = []
        for source in waiting:
            if source.mirror and source.mirror in (other.mirror for other in again):
                again.append(source)  # A mirror that is down is not waited for once per place.
                continue
            transfer.say(Progress(f"Fetching {transfer.filename} from {source.name}"))
            try:
                return accept(target, source.fetch(target) or file_sha256(str(target)))
            except Refusal as refusal:
                target.unlink(missing_ok=True)
                problems[source.name] = without_secrets(str(refusal)).rstrip(".")
                again += [source] if isinstance(refusal, Interrupted) else []
        if not (waiting := again):
            break
    raise Refusal("\n".join(f"{name} - {problem}." for name, problem in problems.items()))

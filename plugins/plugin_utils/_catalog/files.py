"""A file that the store can fetch, as the version map and the variables describe one."""

import hashlib
import os
import posixpath
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, unquote

from ...module_utils._base.addresses import public_address, split_login
from ...module_utils._base.errors import Refusal
from . import address_forms, values

FILE_KEYS = {"filename", "urls", "url", "sha256", "path", "index"}
SOURCE_KEYS = {"urls", "url", "sha256", "path", "git", "tag"}
_SHA256 = r"[0-9a-f]{64}"


class InRegistry(NamedTuple):
    """The manifest of a container image, or its configuration."""

    repository: str
    address: str
    architecture: str
    is_config: bool = False


@dataclass(frozen=True)
class File:
    """A wheel, an archive, a folder, a git tag or a part of an image, and where to get it."""

    filename: str
    urls: tuple[str, ...] = ()
    sha256: str | None = None
    path: str | None = None
    index: bool = False
    git: str | None = None
    tag: str | None = None
    build: str | None = None  # The key of the build that makes it.
    image: InRegistry | None = None
    variable: str = "jetson_pytorch_wheels"  # Where a user can name another copy.
    written: str | None = field(default=None, compare=False)  # A place on the controller, as the user wrote it.

    def _key(self, local: str | None, spelled: Callable[[str], str]) -> str:
        git = self.git and f"{local or spelled(self.git)} {self.tag}"
        place = (
            git
            or (self.image and self.image.address)
            or (self.path and (local or self.path))
            or tuple(map(spelled, self.urls[:1]))
        )
        return self.build or hashlib.sha256(f"{self.filename} {place}".encode()).hexdigest()

    @property
    def origin(self) -> str:
        """Tells apart files of one name, where no hash does. A new password makes no new file."""
        return self._key(None, lambda address: split_login(address)[0])

    @property
    def portable_origin(self) -> str:
        """The same on another controller, where the user's repository lies in another folder."""
        return self._key(self.written, lambda address: split_login(address)[0])

    @property
    def former_origin(self) -> str:
        """With the login, as older stores have it in the names of their pins."""
        return self._key(None, str)

    @property
    def place(self) -> str:
        """Where it comes from, fit for anyone to read."""
        address = self.git or next(iter(self.urls), None)
        if self.image:
            return self.image.repository
        return self.written or self.path or (public_address(address) if address else "the package index")


def url_path(name: str, url: str) -> str:
    return unquote(address_forms.checked(name, url, ("https", "http", "file")).path)


def _found(name: str, path: str, search_folders: Sequence[str]) -> str:
    places = [os.path.abspath(os.path.join(folder, os.path.expanduser(path))) for folder in (".", *search_folders)]
    if found := next(filter(os.path.exists, places), None):
        return found
    address_forms.refuse_as_path(name, path)
    return places[0]


def _sha256(name: str, value: Any) -> str | None:
    sha256 = (values.text(name, value) or "").lower().removeprefix("sha256:")
    if sha256 and not re.fullmatch(_SHA256, sha256):
        raise Refusal(f"{name} must be 64 hexadecimal digits, in quotes. sha256sum prints them.")
    return sha256 or None


def _stated_sha256(name: str, given: Mapping[str, Any], addresses: Sequence[str]) -> str | None:
    """The key's, or the one after the # of an address, as in the links of a package index."""
    fragments = (address.partition("#")[2].lower() for address in addresses)
    stated = [pair for fragment in fragments for pair in parse_qsl(fragment, keep_blank_values=True)]
    linked = {value for algorithm, value in stated if algorithm == "sha256"}
    if not all(re.fullmatch(_SHA256, value) for value in linked):
        raise Refusal(f"{name} has an address whose #sha256= is not 64 hexadecimal digits. Copy the link again, whole.")
    hashes = sorted(filter(None, {_sha256(f"{name}.sha256", given.get("sha256")), *linked}))
    if len(hashes) > 1:
        raise Refusal(
            f"{name} has hashes that disagree, in sha256 or after the # of an address: {' and '.join(hashes)}. "
            "Keep the right one."
        )
    if not hashes and (others := [algorithm for algorithm, _ in stated if algorithm in hashlib.algorithms_guaranteed]):
        raise Refusal(
            f"{name} has an address with #{others[0]}=, which would not be checked. Give the file's sha256 too, or "
            "take that ending off."
        )
    return next(iter(hashes), None)


def parse_file(name: str, given: Mapping[str, Any], search_folders: Sequence[str] = ()) -> File:
    urls = values.texts(f"{name}.urls", given.get("urls")) + values.texts(f"{name}.url", given.get("url"))
    url_paths = [url_path(name, url) for url in urls]
    path = written = values.text(f"{name}.path", given.get("path"))
    index = bool(values.flag(f"{name}.index", given.get("index") or False))
    if not (urls or path or index):
        raise Refusal(f"{name} does not say where to get the file. Give urls, path or index: true.")
    path = path and _found(name, path, search_folders)
    filename = values.text(f"{name}.filename", given.get("filename"))
    filename = filename or posixpath.basename(path or next(iter(url_paths), ""))
    if not filename or "/" in filename or filename.startswith("."):
        raise Refusal(f"{name} needs a filename, without any folder.")
    return File(filename, tuple(urls), _stated_sha256(name, given, urls), path, index, written=written)


def parse_source(name: str, given: Mapping[str, Any], search_folders: Sequence[str] = ()) -> File:
    """Source code: a git tag, an archive or a folder."""
    git, elsewhere = values.text(f"{name}.git", given.get("git")), [k for k in ("urls", "url", "path") if given.get(k)]
    if not git and not elsewhere:
        raise Refusal(f"{name} does not say where the source is. Give git and tag, urls, or path.")
    variable = name.partition("[")[0]
    if not git:
        return replace(parse_file(name, given, search_folders), variable=variable)
    if elsewhere:
        raise Refusal(f"{name} has both git and {elsewhere[0]}. Give one of the two.")
    written = None if re.match(r"[^/]*:", git) else git
    if not written:
        address_forms.check_git(name, git)
    sha256, git = _stated_sha256(name, given, [git]), git.partition("#sha256=")[0]
    git = _found(name, git, search_folders) if written else git.removeprefix("git+")
    tag = (values.text(f"{name}.tag", given.get("tag")) or "").removeprefix("refs/tags/")
    if not re.fullmatch(r"\w[\w./+@-]*", tag, re.ASCII):
        raise Refusal(f"{name} needs a tag, such as v1.0.0. A branch moves, so it would not build the same twice.")
    project = re.split(r"[/:]", public_address(git).rstrip("/"))[-1].removesuffix(".git")
    filename = f"{project}-{tag.replace('/', '-')}.tar"
    return File(filename, sha256=sha256, git=git, tag=tag, variable=variable, written=written)

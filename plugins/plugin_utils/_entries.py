"""Entries of the version map, ours and the user's alike."""

import hashlib
import os
import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import yaml
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import Version

from ..module_utils._apt_rules import check_names
from ..module_utils._errors import Refusal
from ..module_utils._hardware_tables import COMPUTE_CAPABILITIES, SOC_ALIASES
from . import _values as values
from ._wheel_names import WheelName

MAP_FILE = Path(__file__).parent / "data" / "version_map.yml"
_FILE_KEYS = {"filename", "urls", "url", "sha256", "path", "index"}
_ENTRY_KEYS = set("l4t socs default cuda cudnn torch torchvision apt libraries constraints notes source".split())  # noqa: SIM905


@dataclass(frozen=True)
class File:
    """A wheel or an archive, and where to get it."""

    filename: str
    urls: tuple[str, ...] = ()
    sha256: str | None = None
    path: str | None = None
    index: bool = False

    @property
    def origin(self) -> str:
        """Tells apart files of one name, where no hash does."""
        return hashlib.sha256(f"{self.filename} {self.path or self.urls[:1]}".encode()).hexdigest()


@dataclass(frozen=True)
class Wheel:
    file: File
    name: WheelName
    version: str  # As installed; some of NVIDIA's file names add a build number.


@dataclass(frozen=True)
class Entry:
    torch: Wheel
    torchvision: Wheel | None
    torchvision_tag: str | None
    l4t: SpecifierSet
    default_for: SpecifierSet | None
    socs: list[str]
    cuda: str | None
    cudnn: str | None
    apt: list[str]
    libraries: list[File]
    constraints: list[str]
    notes: list[str]

    @property
    def wheels(self) -> list[Wheel]:
        return [self.torch, self.torchvision] if self.torchvision else [self.torch]


def _mapping(name: str, value: Any, keys: set[str]) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise Refusal(f"{name} must be a mapping with keys from: {', '.join(sorted(keys))}.")
    if unknown := sorted(str(key)[:80] for key in value if key not in keys):
        raise Refusal(f"{name} has the unknown key {unknown[0]!r}. The keys are: {', '.join(sorted(keys))}.")
    return value


def _url_path(name: str, url: str) -> str:
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https", "file"):
            return unquote(parts.path)
    except ValueError:
        pass
    raise Refusal(f"{name} has an address that is not http, https or file. For a file on the controller, use path.")


def _file(name: str, given: Mapping[str, Any], search_folders: Sequence[str]) -> File:
    urls = values.texts(f"{name}.urls", given.get("urls")) + values.texts(f"{name}.url", given.get("url"))
    url_paths = [_url_path(name, url) for url in urls]
    path = values.text(f"{name}.path", given.get("path"))
    index = bool(values.flag(f"{name}.index", given.get("index") or False))
    if not (urls or path or index):
        raise Refusal(f"{name} does not say where to get the file. Give urls, path or index: true.")
    if path:
        places = [os.path.abspath(os.path.join(folder, os.path.expanduser(path))) for folder in (".", *search_folders)]
        path = next(filter(os.path.exists, places), places[0])
    filename = values.text(f"{name}.filename", given.get("filename"))
    filename = filename or posixpath.basename(path or next(iter(url_paths), ""))
    if not filename or "/" in filename or filename.startswith("."):
        raise Refusal(f"{name} needs a filename, without any folder.")
    sha256 = (values.text(f"{name}.sha256", given.get("sha256")) or "").lower().removeprefix("sha256:")
    if sha256 and not re.fullmatch(r"[0-9a-f]{64}", sha256):
        raise Refusal(f"{name}.sha256 must be 64 hexadecimal digits, in quotes. sha256sum prints them.")
    return File(filename, tuple(urls), sha256 or None, path, index)


def _wheel(name: str, project: str, given: Mapping[str, Any], search_folders: Sequence[str]) -> Wheel:
    file = _file(name, given, search_folders)
    wheel_name = WheelName.parse(file.filename)
    if wheel_name.project != project:
        raise Refusal(f"{name} names {file.filename}, which is not a wheel of {project}.")
    stated = values.version(f"{name}.version", given.get("version"))
    return Wheel(file, wheel_name, str(given["version"]).strip() if stated else file.filename.split("-")[1])


def _range(name: str, value: Any) -> SpecifierSet:
    """A bare release, such as R36 or 36.4.3, means all that start with it."""
    if isinstance(value, float):
        raise Refusal(f'{name} was read as the float {value}. Write a range in quotes, such as ">=36.4,<37".')
    word = values.text(name, value) or ""
    bare = re.fullmatch(r"[rRvV]?(\d+(?:\.\d+)*)(?:\.[x*])?", word)
    try:
        return SpecifierSet(f"=={bare[1]}.*" if bare else word)
    except InvalidSpecifier:
        raise Refusal(f'{name} is {word[:80]!r}. Write a range such as ">=36.4,<37".') from None


def _socs(name: str, value: Any) -> list[str]:
    socs = [SOC_ALIASES.get(soc.lower(), soc.lower()) for soc in values.names(name, value)]
    if odd := [soc for soc in socs if not re.fullmatch(r"tegra\d+", soc)]:
        raise Refusal(f"{name} has {odd[0]!r}. Name chips: {', '.join(COMPUTE_CAPABILITIES)}.")
    return socs


def _cuda(name: str, value: Any) -> str | None:
    word = str(value).strip().lower()
    return word if value is not None and word in ("bundled", "none") else values.cuda_release(name, value)


def parse_entry(name: str, value: Any, search_folders: Sequence[str] = ()) -> Entry:
    given = _mapping(name, value, _ENTRY_KEYS)
    torch = _mapping(f"{name}.torch", given.get("torch"), _FILE_KEYS | {"version"})
    vision = _mapping(f"{name}.torchvision", given.get("torchvision") or {}, _FILE_KEYS | {"version", "tag"})
    tag = values.text(f"{name}.torchvision.tag", vision.get("tag"))
    values.version(f"{name}.torchvision.tag", tag)
    l4t, default = _range(f"{name}.l4t", given.get("l4t")), given.get("default")
    cudnn = values.version(f"{name}.cudnn", given.get("cudnn"))
    apt = values.names(f"{name}.apt", given.get("apt"))
    check_names(apt)
    return Entry(
        torch=_wheel(f"{name}.torch", "torch", torch, search_folders),
        torchvision=_wheel(f"{name}.torchvision", "torchvision", vision, search_folders)
        if set(vision) - {"tag"}
        else None,
        torchvision_tag=tag,
        l4t=l4t,
        default_for=l4t if default is True else _range(f"{name}.default", default) if default else None,
        socs=_socs(f"{name}.socs", given.get("socs")),
        cuda=_cuda(f"{name}.cuda", given.get("cuda")),
        cudnn=str(cudnn.major) if cudnn else None,
        apt=apt,
        libraries=[
            _file(f"{name}.libraries", _mapping(f"{name}.libraries", library, _FILE_KEYS - {"index"}), search_folders)
            for library in values.items(f"{name}.libraries", given.get("libraries"))
        ],
        constraints=values.requirements(f"{name}.constraints", given.get("constraints")),
        notes=values.texts(f"{name}.notes", given.get("notes")),
    )


def user_entries(name: str, value: Any, search_folders: Sequence[str] = ()) -> list[Entry]:
    return [parse_entry(f"{name}[{n}]", entry, search_folders) for n, entry in enumerate(values.items(name, value))]


@cache
def shipped_map() -> dict[str, Any]:
    return dict(yaml.load(MAP_FILE.read_text(encoding="utf-8"), Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader)))


def shipped_entries() -> list[Entry]:
    return [parse_entry(f"{MAP_FILE.name}[{n}]", entry) for n, entry in enumerate(shipped_map()["entries"])]


def pip_for(python: str) -> Wheel:
    row = next(row for row in shipped_map()["pip"] if Version(python).base_version in SpecifierSet(row["python"]))
    return _wheel("pip", "pip", row["wheel"], ())

"""Entries of the version map, ours and the user's alike."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import Version

from ...module_utils._apt.rules import check_names
from ...module_utils._base.errors import Refusal
from ...module_utils._base.versions import leading
from ...module_utils._facts.hardware_tables import COMPUTE_CAPABILITIES, SOC_ALIASES
from . import values
from .files import FILE_KEYS, File, parse_file
from .wheel_names import WheelName

MAP_FILE = Path(__file__).parents[1] / "data" / "version_map.yml"
_ENTRY_KEYS = set("l4t socs default cuda cudnn torch torchvision apt libraries constraints notes source".split())  # noqa: SIM905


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


def parse_wheel(name: str, projects: Sequence[str], given: Mapping[str, Any], search_folders: Sequence[str]) -> Wheel:
    file = parse_file(name, given, search_folders)
    wheel_name = WheelName.parse(file.filename)
    if wheel_name.project not in projects:
        raise Refusal(f"{name} names {file.filename}, which is not a wheel of {projects[0]}.")
    stated = values.version(f"{name}.version", given.get("version"))
    return Wheel(file, wheel_name, str(given["version"]).strip() if stated else file.filename.split("-")[1])


def release_range(name: str, value: Any) -> SpecifierSet:
    """A bare release, such as R36 or 36.4.3, means all that start with it."""
    if isinstance(value, float):
        raise Refusal(f'{name} was read as the float {value}. Write a range in quotes, such as ">=36.4,<37".')
    word = values.text(name, value) or ""
    bare = re.fullmatch(r"[rRvV]?(\d+(?:\.\d+)*)(?:\.[x*])?", word)
    try:
        return SpecifierSet(f"=={bare[1]}.*" if bare else word)
    except InvalidSpecifier:
        raise Refusal(f'{name} is {word[:80]!r}. Write a range such as ">=36.4,<37".') from None


def chips(name: str, value: Any) -> list[str]:
    socs = [SOC_ALIASES.get(soc.lower(), soc.lower()) for soc in values.names(name, value)]
    if odd := [soc for soc in socs if not re.fullmatch(r"tegra\d+", soc)]:
        raise Refusal(f"{name} has {odd[0]!r}. Name chips: {', '.join(COMPUTE_CAPABILITIES)}.")
    return socs


def cuda_need(name: str, value: Any) -> str | None:
    word = str(value).strip().lower()
    return word if value is not None and word in ("bundled", "none") else values.cuda_release(name, value)


def parse_entry(name: str, value: Any, search_folders: Sequence[str] = ()) -> Entry:
    given = values.mapping(name, value, _ENTRY_KEYS)
    torch = values.mapping(f"{name}.torch", given.get("torch"), FILE_KEYS | {"version"})
    vision = values.mapping(f"{name}.torchvision", given.get("torchvision") or {}, FILE_KEYS | {"version", "tag"})
    tag = values.text(f"{name}.torchvision.tag", vision.get("tag"))
    values.version(f"{name}.torchvision.tag", tag)
    l4t, default = release_range(f"{name}.l4t", given.get("l4t")), given.get("default")
    cudnn = values.version(f"{name}.cudnn", given.get("cudnn"))
    apt = values.names(f"{name}.apt", given.get("apt"))
    check_names(apt)
    return Entry(
        torch=parse_wheel(f"{name}.torch", ["torch"], torch, search_folders),
        torchvision=parse_wheel(f"{name}.torchvision", ["torchvision"], vision, search_folders)
        if set(vision) - {"tag"}
        else None,
        torchvision_tag=tag,
        l4t=l4t,
        default_for=l4t if default is True else release_range(f"{name}.default", default) if default else None,
        socs=chips(f"{name}.socs", given.get("socs")),
        cuda=cuda_need(f"{name}.cuda", given.get("cuda")),
        cudnn=str(cudnn.major) if cudnn else None,
        apt=apt,
        libraries=[
            parse_file(
                f"{name}.libraries", values.mapping(f"{name}.libraries", library, FILE_KEYS - {"index"}), search_folders
            )
            for library in values.items(f"{name}.libraries", given.get("libraries"))
        ],
        constraints=values.requirements(f"{name}.constraints", given.get("constraints")),
        notes=values.texts(f"{name}.notes", given.get("notes")),
    )


@cache
def shipped_map() -> dict[str, Any]:
    return dict(yaml.load(MAP_FILE.read_text(encoding="utf-8"), Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader)))


def shipped_entries() -> list[Entry]:
    return [parse_entry(f"{MAP_FILE.name}[{n}]", entry) for n, entry in enumerate(shipped_map()["entries"])]


def pip_for(python: str) -> Wheel:
    row = next(row for row in shipped_map()["pip"] if Version(python).base_version in SpecifierSet(row["python"]))
    return parse_wheel("pip", ["pip"], row["wheel"], ())


@cache
def torchvision_sources() -> dict[str, Any]:
    return dict(yaml.safe_load((Path(__file__).parents[1] / "data" / "torchvision_sources.yml").read_text("utf-8")))


def torchvision_tag_for(torch_version: str) -> str | None:
    """That of this very release, else of the first of its series."""
    for count in (3, 2):
        for row in torchvision_sources()["releases"]:
            if leading(row["torch"], count) == leading(torch_version, count):
                return str(row["tag"])
    return None

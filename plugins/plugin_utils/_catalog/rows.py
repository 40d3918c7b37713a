"""The version map's rows for the GPU packages, ours and the user's alike."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from ...module_utils._apt.rules import check_names
from ...module_utils._base.errors import Refusal
from ...module_utils._model.gpu_packages import GPU_PACKAGES, GpuPackage
from . import values
from .entries import Entry, Wheel, chips, cuda_need, parse_entry, parse_wheel, release_range, shipped_map
from .files import FILE_KEYS, SOURCE_KEYS, File, parse_source

_ROW_KEYS = set("l4t socs cuda python for_torch apt constraints environment untried notes source".split())  # noqa: SIM905
_PLACES = {"urls", "url", "path", "git", "index"}


@dataclass(frozen=True)
class Row:
    package: GpuPackage
    version: str
    wheel: Wheel | None
    source: File | None  # To compile. With neither, it is JetPack's own.
    l4t: SpecifierSet
    socs: list[str]
    python: SpecifierSet
    for_torch: SpecifierSet
    cuda: str | None
    apt: list[str]
    constraints: list[str]
    environment: dict[str, str]
    is_untried: bool
    notes: list[str]

    @property
    def kind(self) -> str:
        return "wheel" if self.wheel else "build" if self.source else "jetpack"

    @property
    def name(self) -> str:
        """As pip will list it."""
        return self.wheel.name.project if self.wheel else self.package.name


class OwnMap(NamedTuple):
    entries: list[Entry]
    rows: list[Row]


def _is_a_wheel(given: Mapping[str, Any]) -> bool:
    names = [given.get("filename"), given.get("path"), given.get("url"), *values.items("urls", given.get("urls"))]
    return bool(given.get("index")) or any(re.search(r"\.whl([?#]|$)", str(name)) for name in names)


def _row(name: str, package: GpuPackage, given: Mapping[str, Any], search_folders: Sequence[str]) -> Row:
    title = f"{name}.{package.name}"
    place = values.mapping(title, given[package.name], FILE_KEYS | SOURCE_KEYS | {"version"})
    wheel = parse_wheel(title, [package.name, *package.aliases], place, search_folders) if _is_a_wheel(place) else None
    is_compiled = not wheel and (package.name != "tensorrt" or _PLACES & set(place))
    if is_compiled and package.name in ("onnxruntime-gpu", "tensorrt", "triton"):
        raise Refusal(f"{title} must be a wheel. Give its urls or path, and its filename if those do not end in .whl.")
    source = parse_source(title, place, search_folders) if is_compiled else None
    version = wheel.version if wheel else values.version(f"{title}.version", place.get("version") or place.get("tag"))
    if version is None:
        raise Refusal(f"{title} needs the version that it is, such as 2.5.0.")
    apt = values.names(f"{name}.apt", given.get("apt"))
    check_names(apt)
    return Row(
        package=package,
        version=str(version),
        wheel=wheel,
        source=source,
        l4t=release_range(f"{name}.l4t", given.get("l4t")),
        socs=chips(f"{name}.socs", given.get("socs")),
        python=release_range(f"{name}.python", given.get("python")),
        for_torch=release_range(f"{name}.for_torch", given.get("for_torch")),
        cuda=cuda_need(f"{name}.cuda", given.get("cuda")),
        apt=apt,
        constraints=values.requirements(f"{name}.constraints", given.get("constraints")),
        environment=values.environment(f"{name}.environment", given.get("environment") or {}),
        is_untried=bool(values.flag(f"{name}.untried", given.get("untried") or False)),
        notes=values.texts(f"{name}.notes", given.get("notes")),
    )


def _rows(name: str, given: Mapping[str, Any], search_folders: Sequence[str]) -> list[Row]:
    return [_row(name, package, given, search_folders) for package in GPU_PACKAGES.values() if package.name in given]


def own_map(name: str, value: Any, search_folders: Sequence[str] = ()) -> OwnMap:
    """A GPU package may stand in an entry of its own, or in that of the torch that it goes with."""
    own = OwnMap([], [])
    for number, item in enumerate(values.items(name, value)):
        title = f"{name}[{number}]"
        packages = {key: item[key] for key in GPU_PACKAGES if isinstance(item, Mapping) and key in item}
        if packages and "torch" not in item:
            own.rows.extend(_rows(title, values.mapping(title, item, _ROW_KEYS | set(GPU_PACKAGES)), search_folders))
            continue
        rest = {key: each for key, each in item.items() if key not in packages} if packages else item
        own.entries.append(entry := parse_entry(title, rest, search_folders))
        shared = {key: item[key] for key in ("l4t", "socs") if key in item}
        torch = f"=={Version(entry.torch.version).base_version}"
        own.rows.extend(_rows(title, {**shared, **packages, "for_torch": torch}, search_folders))
    return own


@cache
def shipped_rows() -> list[Row]:
    return own_map("packages", shipped_map()["packages"]).rows

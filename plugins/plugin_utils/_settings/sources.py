"""The variables that describe source code: extensions, and other places for the sources that the recipes name."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ...module_utils._apt.rules import check_names
from ...module_utils._base.errors import Refusal
from .._catalog import values
from .._catalog.files import SOURCE_KEYS, File, parse_source

_EXTENSION_KEYS = SOURCE_KEYS | {"name", "subdirectory", "options", "environment", "apt", "build_packages"}
_RECIPES = ("torch", "torchvision", "magma")
_ARCHIVE_ENDING = r"\.(tar(\.\w+)?|tgz|zip)$"


@dataclass(frozen=True)
class Extension:
    name: str
    source: File
    subdirectory: str
    options: list[str]
    environment: dict[str, str]
    apt: list[str]
    build_packages: list[str]


def _spelled_out(name: str, value: Any) -> Any:
    """One line of text as a mapping: git+ADDRESS@TAG as pip writes it, an archive's address, or a path."""
    if not isinstance(value, str):
        return value
    line = values.text(name, value) or ""
    place, mark, sha256 = line.partition("#sha256=")
    if place.startswith("git+") or re.search(r"\.git(@|$)", place):
        address, _, tag = place.rpartition("@")
        has_tag = re.search(r"[^/:]/", address) and not tag.endswith(".git")  # Otherwise that @ ends a login.
        return {"git": address + mark + sha256, "tag": tag} if has_tag else {"git": line}
    return {"url": line} if "://" in line else {"path": line}


def _extension(name: str, value: Any, search_folders: Sequence[str]) -> Extension:
    given = values.mapping(name, _spelled_out(name, value), _EXTENSION_KEYS)
    source = parse_source(name, given, search_folders)
    subdirectory = posixpath.normpath(values.text(f"{name}.subdirectory", given.get("subdirectory")) or ".")
    if subdirectory.startswith("/") or ".." in subdirectory.split("/"):
        raise Refusal(f"{name}.subdirectory is {values.quoted(subdirectory)}. Give a folder inside the source.")
    apt = values.names(f"{name}.apt", given.get("apt"))
    check_names(apt)
    return Extension(
        name=values.text(f"{name}.name", given.get("name")) or re.sub(_ARCHIVE_ENDING, "", source.filename),
        source=source,
        subdirectory=subdirectory,
        options=values.arguments(f"{name}.options", given.get("options")),
        environment=values.environment(f"{name}.environment", given.get("environment") or {}),
        apt=apt,
        build_packages=values.requirements(f"{name}.build_packages", given.get("build_packages")),
    )


def extensions(name: str, value: Any, search_folders: Sequence[str] = ()) -> list[Extension]:
    found = [_extension(f"{name}[{n}]", item, search_folders) for n, item in enumerate(values.items(name, value))]
    names = [*_RECIPES, *(extension.name for extension in found)]
    if twice := [each for each in names if names.count(each) > 1]:
        raise Refusal(f"In {name}, the name {twice[0]!r} is taken. Give each extension a name of its own.")
    return found


def source_places(name: str, value: Any, search_folders: Sequence[str] = ()) -> dict[tuple[str, str], File]:
    """By a recipe's name and its version, without the v."""
    places = {}
    for number, item in enumerate(values.items(name, value)):
        title = f"{name}[{number}]"
        given = values.mapping(title, item, SOURCE_KEYS | {"name", "version"})
        recipe = (values.text(f"{title}.name", given.get("name")) or "").lower().replace("pytorch", "torch")
        version = values.version(f"{title}.version", given.get("version"))
        if recipe not in _RECIPES or version is None or len(version.release) != 3:
            raise Refusal(f"{title} needs a name ({', '.join(_RECIPES)}) and the version that it is, such as 0.11.1.")
        places[recipe, version.base_version] = parse_source(title, {"tag": f"v{version}", **given}, search_folders)
    return places

"""What data/system_map.yml has for a board: jtop's files, and the source of newer toolkits."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from packaging.specifiers import SpecifierSet

from ...module_utils._base.errors import Refusal
from ...module_utils._base.versions import leading
from ...module_utils._model.plan import AptSource
from .files import File, parse_file


@cache
def system_map() -> dict[str, Any]:
    return dict(yaml.safe_load((Path(__file__).parents[1] / "data" / "system_map.yml").read_text("utf-8")))


def is_among(release: str | None, releases: str) -> bool:
    return bool(release) and str(release) in SpecifierSet(releases)


def jtop_files(python: str | None) -> list[File]:
    row = next((row for row in system_map()["jtop"] if is_among(leading(python or "", 2), row["python"])), None)
    if row is None:
        raise Refusal("jtop needs /usr/bin/python3, which this board lacks. Leave jetson_jtop_enabled off for it.")
    return [replace(parse_file("jtop", file), variable="jetson_mirror") for file in row["files"]]


def nvidias_source() -> AptSource:
    return AptSource(system_map()["cuda_source"]["url"], system_map()["cuda_source"]["fingerprint"])


def cuda_source_for(l4t: str | None) -> AptSource | None:
    return nvidias_source() if is_among(l4t, system_map()["cuda_source"]["l4t"]) else None


def newer_toolkit_for(l4t: str | None) -> str | None:
    return str(system_map()["cuda_source"]["toolkit"]) if cuda_source_for(l4t) else None

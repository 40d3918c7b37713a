"""Edits what installed packages declare, where the plan overrules it. pip would otherwise undo the plan."""

import os
import re
from typing import Match

from .._base.changes import read_text, write_atomically
from .._base.versions import leading, numbers, released
from .._environment.inventory import needed_by
from .._formats.distributions import requirement_name
from .target import Target

_NEED = re.compile(r"^Requires-Dist: (.*)$", re.MULTILINE)
_BOUND = re.compile(r"(>=|==|~=)\s*(\d+(?:\.\d+)*)(?![\w.*])")


def admitting_snapshot(line: str, version: str) -> str:
    """2.5.0a0 comes before 2.5.0, and is to pass for it."""
    release = released(version)

    def widened(bound: Match[str]) -> str:
        sign, named = bound.groups()
        if (*numbers(named), 0, 0)[:3] != (*numbers(release), 0, 0)[:3]:
            return bound.group()
        series = {"==": release, "~=": leading(named, len(numbers(named)) - 1)}.get(sign)
        return f">={release}a0" + (f",=={series}.*" if series else "")

    specifier, semicolon, marker = line.partition(";")
    return _BOUND.sub(widened, specifier) + semicolon + marker if release != version else line


def relax_needs(target: Target) -> None:
    present, own = target.environment.distributions(), target.own_versions()
    no_deps = target.plan.application.no_deps

    def relaxed(package: str, line: str) -> str:
        name = requirement_name(line)
        if package in no_deps or target.shuns(name):
            return f"Skipped-Dist: {line}"
        return f"Requires-Dist: {admitting_snapshot(line, own[name]) if name in own else line}"

    wanted = [*target.asked()["requirements"], *own]
    extras = [line for name in needed_by(wanted, present) & set(present) for line in present[name].declared]
    for name in needed_by([*wanted, *extras], present) & set(present):
        path = os.path.join(present[name].folder, "METADATA")
        head, gap, body = (read_text(path) or "").partition("\n\n")
        edited = _NEED.sub(lambda need, package=name: relaxed(package, need.group(1)), head)  # type: ignore[misc]
        if edited != head:
            write_atomically(path, edited + gap + body)

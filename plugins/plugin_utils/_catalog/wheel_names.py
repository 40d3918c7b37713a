"""What a wheel's name says about it."""

import re
from dataclasses import dataclass

from packaging.tags import Tag
from packaging.utils import InvalidWheelFilename, parse_wheel_filename
from packaging.version import InvalidVersion, Version

from ...module_utils._base.errors import Refusal
from ...module_utils._base.versions import leading, numbers


def cpu_of(tag: Tag) -> str:
    return re.sub(r"^(many)?linux(\d+|_\d+_\d+)?_", "", tag.platform)


def python_of(tag: Tag) -> str:
    digits = tag.interpreter[2:]
    return f"{digits[:1]}.{digits[1:]}".rstrip(".")


def _runs_on_python(tag: Tag, python: str) -> bool:
    built_for, version = numbers(python_of(tag)), numbers(python)[:2]
    if tag.interpreter.startswith("py") or tag.abi == "abi3":
        return built_for[:1] == version[:1] and built_for <= version
    return tag.interpreter.startswith("cp") and built_for == version and not tag.abi.endswith("t")


def mismatch(tags: frozenset[Tag], python: str, machine: str) -> str | None:
    """Why a wheel with these tags cannot be installed, or None."""
    for_cpu = [tag for tag in tags if cpu_of(tag) in ("any", machine)]
    if not for_cpu:
        return f"is for the CPU {' or '.join(sorted({cpu_of(tag) for tag in tags}))}, not {machine}"
    if not any(_runs_on_python(tag, python) for tag in for_cpu):
        return f"is for Python {' or '.join(sorted({python_of(tag) for tag in for_cpu}))}, not {leading(python, 2)}"
    return None


@dataclass(frozen=True)
class WheelName:
    project: str
    version: Version
    tags: frozenset[Tag]

    @classmethod
    def parse(cls, filename: str) -> "WheelName":
        try:
            project, version, _, tags = parse_wheel_filename(filename)
        except (InvalidWheelFilename, InvalidVersion):
            raise Refusal(
                f"{filename!r} is not a wheel's name. Give its real one as filename, such as "
                "torch-2.3.0-cp310-cp310-linux_aarch64.whl."
            ) from None
        return cls(project, version, tags)

    @property
    def python(self) -> str:
        return min(python_of(tag) for tag in self.tags)

    @property
    def glibc(self) -> tuple[int, ...]:
        """The oldest C library that it runs with."""
        needs = [re.match(r"manylinux_(\d+)_(\d+)_", tag.platform) for tag in self.tags]
        return min((int(need[1]), int(need[2])) if need else (0, 0) for need in needs)

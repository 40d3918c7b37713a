"""What the variables and the requirements files ask for, before any board is known."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from packaging.requirements import Requirement

from ...module_utils._formats.distributions import canonical
from .._catalog.files import File


@dataclass(frozen=True)
class Line:
    text: str  # A requirement, with no secret in it.
    where: str  # Such as "requirements.txt, line 3".
    is_from_file: bool = False
    is_constraint: bool = False
    hashes: tuple[str, ...] = ()
    build_options: tuple[str, ...] = ()
    file: File | None = None  # A wheel, an archive or a folder on the controller.

    @cached_property
    def requirement(self) -> Requirement:
        return Requirement(self.text)

    @property
    def name(self) -> str:
        return canonical(self.requirement.name)

    @property
    def wheel_name(self) -> str | None:
        """Of the file or the address, if that is a wheel's."""
        found = re.search(r"([^/]+\.whl)(?:[?#]|$)", self.file.filename if self.file else self.requirement.url or "")
        return found[1].replace("%2B", "+").replace("%2b", "+") if found else None

    def __str__(self) -> str:
        return f"{self.where} ({self.file.written if self.file else self.text})"


@dataclass(frozen=True)
class Listing:
    lines: list[Line] = field(default_factory=list)
    options: list[str] = field(default_factory=list)  # For pip, each as a line of a requirements file.
    links: list[File] = field(default_factory=list)  # What --find-links finds in a folder on the controller.
    secrets: Mapping[str, str] = field(default_factory=dict)  # Lines and options as they were given, by their text.
    notes: list[str] = field(default_factory=list)

    def __add__(self, other: "Listing") -> "Listing":
        return Listing(
            [*self.lines, *other.lines],
            list(dict.fromkeys([*self.options, *other.options])),
            list(dict.fromkeys([*self.links, *other.links])),
            {**self.secrets, **other.secrets},
            [*self.notes, *other.notes],
        )

    @property
    def files(self) -> list[File]:
        return [*(line.file for line in self.lines if line.file), *self.links]

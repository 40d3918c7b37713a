"""How a public variable is declared."""

from collections.abc import Callable, Sequence
from dataclasses import field
from typing import Any, NamedTuple, TypeVar, cast

T = TypeVar("T")


class Variable(NamedTuple):
    name: str
    default: Any
    kind: str  # Its type in the argument specs. raw leaves the reading to us.
    owners: str  # The roles that declare it, or playbooks, with spaces between them.


class Declared(NamedTuple):
    variable: Variable
    doc: str  # In Ansible's markup. A last sentence "Unset means ..." becomes the manual's default.


def located(declared: Variable, read: Callable[[str, Any, Sequence[str]], T], doc: str) -> T:
    """A field of Settings whose reader also gets the folders in which a relative path is looked for."""
    return cast(T, field(metadata={"declared": Declared(declared, doc), "read": read}))


def variable(declared: Variable, read: Callable[[str, Any], T], doc: str) -> T:
    """A field of Settings. read takes the name and the value as it was given, and refuses a bad one."""
    return located(declared, lambda name, value, _: read(name, value), doc)

"""What is known about a board."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...module_utils._base.errors import Refusal


@dataclass
class Knowledge:
    """All that a plan is made from, apart from the variables. Plain data, so that tasks can hand it on."""

    facts: dict[str, Any]
    login: str
    survey: dict[str, Any]
    probe: dict[str, Any] | None  # What happened when the installed pair was tried.
    files: dict[str, dict[str, Any]]  # By origin: the hash where it is known, and more once a file was opened.


def require_jetson(facts: Mapping[str, Any]) -> None:
    if facts.get("is_jetson", True):
        return
    if facts["is_jetson"] is None:
        found = "it has a release file, but neither a Jetson's device tree nor nvidia-l4t-core, as in a container"
    else:
        found = f"it is {facts['model']}" if facts.get("model") else "it has no Jetson device tree and no L4T"
    raise Refusal(f"This is not a Jetson: {found}. Take it out of the inventory, or name the boards with jetson_hosts.")

"""What is known about a board."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ...module_utils._base.errors import Refusal
from ...module_utils._facts.detect import Facts
from ...module_utils._install.trial import Trial
from ...module_utils._survey.model import Survey
from .._catalog.contents import FileContents
from .._catalog.requirements import Packages


class KnownFile(FileContents, total=False):
    """A file's hash where it is known, and more once it was opened."""

    sha256: str | None


Opened = Mapping[str, KnownFile]  # By origin.


@dataclass(frozen=True)
class Knowledge:
    """All that a plan is made from, apart from the variables."""

    facts: Facts
    login: str
    survey: Survey
    trial: Trial | None = None  # What happened when the installed pair was tried.
    files: Opened = field(default_factory=dict)
    resolved: Packages = field(default_factory=dict)  # What pip has shown to need a GPU package.
    skipped_defaults: list[str] | None = None
    has_tried_vision: bool = False  # For a fresh board: the real one of its kind runs the prebuilt torchvision.

    def with_files(self, files: Opened) -> "Knowledge":
        return replace(self, files={**self.files, **files})


def require_jetson(facts: Facts) -> None:
    if facts.get("is_jetson", True):
        return
    way_out = "Take it out of the inventory, or name the boards with jetson_hosts."
    if facts["is_jetson"] is None:
        found = "it has a release file, but neither a Jetson's device tree nor nvidia-l4t-core, as in a container"
        way_out += " If it is an image for a Jetson, name the chip in jetson_soc."
    else:
        found = f"it is {facts['model']}" if facts.get("model") else "it has no Jetson device tree and no L4T"
    raise Refusal(f"This is not a Jetson: {found}. {way_out}")

"""Chooses a board's entry of the version map."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from packaging.version import Version

from ...module_utils._base.errors import Refusal
from ...module_utils._base.versions import leading, numbers
from ...module_utils._facts.l4t import JETPACKS
from .entries import Entry, Wheel, shipped_entries
from .wheel_names import mismatch


@dataclass(frozen=True)
class Board:
    l4t: str
    soc: str | None
    machine: str
    python: str

    @classmethod
    def from_facts(cls, facts: Mapping[str, Any], python: str | None = None) -> "Board":
        known = {
            "l4t": facts.get("l4t"),
            "machine": facts.get("machine"),
            "python.version": python or (facts.get("python") or {}).get("version"),
        }
        for name, value in known.items():
            if not isinstance(value, str) or not (numbers(value) or name == "machine"):
                raise Refusal(
                    f"The board's {name} is {'unknown' if value is None else repr(value)}, so no wheel can be matched. "
                    "It must be text, as jetson_facts reads it from files such as /etc/nv_tegra_release."
                )
        l4t, machine, version = (str(value) for value in known.values())
        return cls(leading(l4t, 3), facts.get("soc"), {"arm64": "aarch64"}.get(machine, machine), leading(version, 2))

    def __str__(self) -> str:
        return f"L4T {self.l4t}, {self.soc or 'an unknown SoC'}, {self.machine}, Python {self.python}"

    def is_covered_by(self, entry: Entry) -> bool:
        return self.l4t in entry.l4t and (not entry.socs or self.soc is None or self.soc in entry.socs)

    def objection_to(self, entry: Entry) -> str | None:
        reasons = ((wheel, mismatch(wheel.name.tags, self.python, self.machine)) for wheel in entry.wheels)
        return next((f"{wheel.file.filename} {reason}" for wheel, reason in reasons if reason), None)


@dataclass(frozen=True)
class Choice:
    entry: Entry
    reason: str
    notes: list[str]


def is_version(found: Version, wanted: Version) -> bool:
    """2.1 and 2.1.0 both take NVIDIA's snapshot 2.1.0a0+41361538.nv23.06."""
    if wanted.local:
        return wanted == found
    if wanted.public != wanted.base_version:
        return wanted == Version(found.public)
    return found.release[: len(wanted.release)] == wanted.release


def satisfies(wheel: Wheel, wanted: Version | None) -> bool:
    return (
        wanted is None
        or is_version(Version(wheel.version), wanted)
        or bool(wanted.local and wanted == wheel.name.version)
    )


def is_default(entry: Entry, l4t: str) -> bool:
    return entry.default_for is not None and l4t in entry.default_for


def listing(entries: Sequence[Entry], with_python: bool = False) -> str:
    ordered = sorted(entries, key=lambda entry: Version(entry.torch.version), reverse=True)
    labels = (
        entry.torch.version + (f" (Python {entry.torch.name.python})" if with_python else "") for entry in ordered
    )
    return ", ".join(dict.fromkeys(labels))


def _no_fit(board: Board, wanted: Version | None, covering: Sequence[Entry]) -> Refusal:
    lines = [f"No torch {f'{wanted} ' if wanted else ''}wheel fits this board ({board})."]
    fitting = [entry for entry in covering if not board.objection_to(entry)]
    near = [entry for entry in covering if satisfies(entry.torch, wanted)]
    if near:
        lines.append(f"The nearest, {board.objection_to(near[0])}.")
    if fitting:
        lines.append(f"For this board there is: {listing(fitting)}. Set jetson_pytorch_version to one of them,")
    elif covering:
        lines.append(f"For this release there is: {listing(covering, with_python=True)}.")
        lines.append("Set jetson_pytorch_python to a Python that one of them is for,")
    else:
        lines.append("The map covers L4T 32 (Nano, TX1, TX2, Xavier), 34 and 35 (Xavier, Orin), 36 (Orin), 38 (Thor)")
        lines.append("and 39 (Orin, Thor). Flash one of those,")
    return Refusal(" ".join([*lines, "or add a wheel of your own with jetson_pytorch_wheels."]))


def choose(board: Board, wanted: Version | None, own: Sequence[Entry], cuda: str | None = None) -> Choice:
    """The user's entries in their order, then the default, then the rest of the map in its order."""
    own = [entry for entry in own if board.is_covered_by(entry)]
    shipped = [entry for entry in shipped_entries() if board.is_covered_by(entry)]
    shipped.sort(key=lambda entry: (bool(wanted and cuda) and entry.cuda != cuda, not is_default(entry, board.l4t)))
    candidates = [entry for entry in [*own, *shipped] if satisfies(entry.torch, wanted)]
    entry = next((entry for entry in candidates if not board.objection_to(entry)), None)
    if entry is None:
        raise _no_fit(board, wanted, [*own, *shipped])

    notes = list(entry.notes)
    if entry not in own:
        for passed_over in (other for other in candidates if other in own):
            objection = f"In jetson_pytorch_wheels, {board.objection_to(passed_over)}."
            if passed_over.l4t:  # It was meant for this release, so the map's wheel is not what the user wants.
                raise Refusal(f"{objection} Give a wheel for this board ({board}), or narrow the entry's l4t and socs.")
            notes.append(f"{objection} The map's wheel is used.")
        if board.l4t not in JETPACKS:
            notes.append(f"L4T {board.l4t} is not a release that the map knows; it gets the wheel of its neighbours.")
    if entry.socs and board.soc is None:
        notes.append(f"The SoC is unknown. The wheel is for {', '.join(entry.socs)}.")
    reason = "the default" if is_default(entry, board.l4t) else "the best fit"
    return Choice(entry, "your entry" if entry in own else f"you asked for {wanted}" if wanted else reason, notes)


def known_bounds(torch_version: str, python: str) -> list[str]:
    """Bounds that hold for any build, the user's own too."""
    bounds = ["numpy<2"] if numbers(torch_version)[:2] < (2, 3) else []
    # That numpy reads a CPU register which JetPack 4's kernel hides, and dies of SIGILL.
    return [*bounds, "numpy!=1.19.5"] if numbers(python)[:2] == (3, 6) else bounds


def constraints_of(entry: Entry, python: str) -> list[str]:
    return list(dict.fromkeys([*entry.constraints, *known_bounds(entry.torch.version, python)]))


def describe_wheel(found: Wheel) -> dict[str, Any]:
    file = found.file
    place = {"filename": file.filename, "urls": list(file.urls), "path": file.path, "index": file.index}
    return {"version": found.version, "source": "wheel", **place, "sha256": file.sha256}


def describe(choice: Choice, board: Board) -> dict[str, Any]:
    """The public form of a choice, as the resolve filter returns it."""

    entry, tag = choice.entry, choice.entry.torchvision_tag
    to_build = {"version": tag.lstrip("v"), "source": "build", "tag": tag} if tag else None
    return {
        "torch": describe_wheel(entry.torch),
        "torchvision": {**describe_wheel(entry.torchvision), "tag": tag} if entry.torchvision else to_build,
        "cuda": entry.cuda,
        "cudnn": entry.cudnn,
        "apt": entry.apt,
        "libraries": [
            {"filename": file.filename, "urls": list(file.urls), "path": file.path, "sha256": file.sha256}
            for file in entry.libraries
        ],
        "constraints": constraints_of(entry, board.python),
        "reason": choice.reason,
        "notes": choice.notes,
    }

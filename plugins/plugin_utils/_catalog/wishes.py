"""Chooses the builds that a requirements file's lines on torch and on the GPU packages allow."""

from collections.abc import Sequence
from typing import NamedTuple

from packaging.specifiers import SpecifierSet
from packaging.version import InvalidVersion, Version

from ...module_utils._base.errors import Refusal
from ...module_utils._base.versions import leading, numbers
from ...module_utils._facts.l4t import JETPACKS, stock_of
from ...module_utils._model.gpu_packages import GPU_PACKAGES, GpuPackage, asked_by
from .entries import Entry, shipped_entries, torchvision_tag_for
from .resolve import Board, Choice, choose, listing
from .rows import OwnMap, Row, shipped_rows
from .wheel_names import mismatch

_WAY_OUT = "Change that line, keep it from this board with a marker, or give a build in jetson_pytorch_wheels."


class Wish(NamedTuple):
    name: str
    specifier: SpecifierSet
    where: str
    is_constraint: bool = False  # It bounds a package, and does not ask for it.

    def admits(self, version: str | None) -> bool:
        """NVIDIA's snapshot 2.5.0a0 counts as 2.5.0, unless a snapshot is what is named."""
        try:
            found = Version(version or "")
        except InvalidVersion:
            return not self.specifier
        names_snapshot = any(each.version.startswith(f"{found.base_version}a") for each in self.specifier)
        return self.specifier.contains(found if names_snapshot else Version(found.base_version), prereleases=True)


class Torch(NamedTuple):
    version: str
    cuda: str | None  # A release, bundled or none.


def _serves(row: Row, board: Board) -> bool:
    is_for_chip = not row.socs or board.soc is None or board.soc in row.socs
    runs = not (row.wheel and mismatch(row.wheel.name.tags, board.python, board.machine))
    return board.l4t in row.l4t and is_for_chip and board.python in row.python and runs


def _goes_with(row: Row, torch: Torch) -> bool:
    ours, theirs = (leading(cuda or "", 2 if row.package.follows_torch else 1) for cuda in (row.cuda, torch.cuda))
    return leading(torch.version, 3) in row.for_torch and (ours == theirs or not (ours and theirs))


def rows_for(package: GpuPackage, board: Board, torch: Torch | None, own: Sequence[Row]) -> list[Row]:
    """The user's first, and then the map's in its order. Without a torch, those for any."""
    rows = (row for row in [*own, *shipped_rows()] if row.package == package and _serves(row, board))
    return [row for row in rows if torch is None or _goes_with(row, torch)]


def _titles(rows: Sequence[Row]) -> str:
    return ", ".join(dict.fromkeys(row.version + (f" (torch{row.for_torch})" if row.for_torch else "") for row in rows))


def _what_exists(package: GpuPackage, board: Board, torch: Torch, own: Sequence[Row]) -> str:
    if fitting := rows_for(package, board, torch, own):
        return f"For this board there is: {', '.join(dict.fromkeys(row.version for row in fitting))}."
    if other_torches := rows_for(package, board, None, own):
        return f"It has torch {torch.version}, and for this board there is: {_titles(other_torches)}."
    rows = [row for row in shipped_rows() if row.package == package]
    lines = sorted({leading(jetpack, 2) for l4t, jetpack in JETPACKS.items() if any(l4t in row.l4t for row in rows)})
    return f"The map has it for JetPack {', '.join(lines)}, on the chips and Pythons that docs/compatibility.md lists."


def choose_row(package: GpuPackage, wishes: Sequence[Wish], board: Board, torch: Torch, own: Sequence[Row]) -> Row:
    for row in rows_for(package, board, torch, own):
        if all(wish.admits(row.version) for wish in wishes):
            return row
    lines = "; ".join(dict.fromkeys(wish.where for wish in wishes))
    exists = _what_exists(package, board, torch, own)
    raise Refusal(f"{lines}: no such {package.name} fits this board ({board}). {exists} {_WAY_OUT}")


def asked_for(wishes: Sequence[Wish]) -> dict[str, list[Wish]]:
    """By the table's name, each with all that bounds it."""
    asking = [wish for wish in wishes if not wish.is_constraint]
    implied = [
        Wish(name, SpecifierSet(), wish.where)
        for wish in asking
        if (package := asked_by(wish.name))
        for name in package.needs
    ]
    asked = {package.name for wish in [*asking, *implied] if (package := asked_by(wish.name))}
    return {
        name: [wish for wish in [*wishes, *implied] if wish.name in package.names]
        for name, package in GPU_PACKAGES.items()
        if name in asked
    }


def pair_fits(wishes: Sequence[Wish], torch: str | None, visions: Sequence[str | None]) -> bool:
    """A torchvision also passes for the release that a PC would have beside this torch."""
    partner = torchvision_tag_for(torch or "")
    return all(wish.admits(torch) for wish in wishes if wish.name == "torch") and all(
        any(map(wish.admits, [*visions, partner])) for wish in wishes if wish.name == "torchvision"
    )


def entry_fits(entry: Entry, wishes: Sequence[Wish], board: Board, own: Sequence[Row]) -> bool:
    on_audio = [wish for wish in wishes if wish.name == "torchaudio" and wish.specifier]
    audios = rows_for(GPU_PACKAGES["torchaudio"], board, Torch(entry.torch.version, entry.cuda), own)
    has_audio = not on_audio or any(all(wish.admits(row.version) for wish in on_audio) for row in audios)
    visions = [entry.torchvision.version if entry.torchvision else None, entry.torchvision_tag]
    return has_audio and pair_fits(wishes, entry.torch.version, visions)


def choose_torch(board: Board, wanted: Version | None, wishes: Sequence[Wish], own: OwnMap, cuda: str | None) -> Choice:
    """The default if it fits, and otherwise the lowest that does and that JetPack's own apt sources can serve."""
    usual = choose(board, wanted, own.entries, cuda)
    if wanted or entry_fits(usual.entry, wishes, board, own.rows):
        return usual
    stock = stock_of(board.l4t)
    users, shipped = (
        [entry for entry in entries if board.is_covered_by(entry) and not board.objection_to(entry)]
        for entries in (own.entries, shipped_entries())
    )
    plain = [entry for entry in shipped if entry.cuda in ("bundled", cuda, stock and stock.cuda)]
    plain.sort(key=lambda entry: numbers(entry.torch.version)[:3])
    bounding = [wish for wish in wishes if wish.specifier and wish.name in ("torch", "torchvision", "torchaudio")]
    lines = "; ".join(dict.fromkeys(wish.where for wish in bounding))
    for entry in [*users, *plain]:
        if entry_fits(entry, wishes, board, own.rows):
            why = f"The default, torch {usual.entry.torch.version}, does not fit {lines}. This is the lowest that does."
            return Choice(entry, "your requirements", [why, *entry.notes])
    further = [entry for entry in shipped if entry not in plain]
    more = f", and with a further apt source {listing(further)}" if further else ""
    partner = (
        "torchaudio" if any(pair_fits(wishes, entry.torch.version, []) for entry in [*users, *plain]) else "torchvision"
    )
    raise Refusal(
        f"{lines}: no torch and {partner} for this board ({board}) fit that. There is torch "
        f"{listing([*users, *plain])}{more}. Change the line, or overrule it with jetson_pytorch_version."
    )

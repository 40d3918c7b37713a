"""Installs apt packages, from the board's own sources or from a bundle."""

from contextlib import AbstractContextManager, nullcontext
from typing import TypedDict, cast

from ...module_utils._apt import offline
from ...module_utils._apt.converge import AptResult, converge_apt
from ...module_utils._apt.export import BundledPackage
from ...module_utils._base.changes import APT
from ...module_utils._base.errors import Refusal
from ...module_utils._model.places import FileRef
from ...module_utils._model.plan import AptWish
from .._store.records import is_file_record
from .._store.store import Store, digest_of
from .board import Board
from .files import Carrier


class AptRecord(TypedDict):
    platform: str
    names: list[str]
    optional: list[str]
    packages: list[BundledPackage]


def apt_record(store: Store, platform: str) -> AptRecord:
    """names and optional are what was asked for, and packages is all that this takes."""
    record = store.read("apt", digest_of(platform)) or {}
    is_whole = all(isinstance(record.get(key), list) for key in ("names", "optional", "packages")) and all(
        is_file_record(package) and {"package", "control"} <= set(package) for package in record["packages"]
    )
    return cast(AptRecord, record) if is_whole else {"platform": platform, "names": [], "optional": [], "packages": []}


def _index(packages: list[BundledPackage]) -> str:
    return "".join(
        f"{each['control']}Filename: pool/{each['sha256']}.deb\nSHA256: {each['sha256']}\n\n" for each in packages
    )


def _from_bundle(board: Board, store: Store, wish: AptWish) -> AptResult:
    platform = board.change(offline.ask, wish)
    if platform is None:
        return AptResult([], 0, 0)
    packages = apt_record(store, platform)["packages"]
    index_file = board.hand_over("Packages", _index(packages))
    try:
        predicted = board.change(offline.predict, wish, index_file)
    except Refusal as refusal:
        none = "" if packages else f"\n{store.root.parent} has no apt packages for {platform}."
        raise Refusal(f"{refusal}{none}") from None
    needed = [package for package in packages if package["package"] in predicted.unpacks]
    if lost := [package["package"] for package in needed if not store.holds(package["sha256"])]:
        raise store.missing([f"the apt package {name}" for name in lost])
    answer, hashes = predicted, [package["sha256"] for package in needed]
    if predicted.need:
        Carrier(board, store).send(predicted.need, [FileRef(f"{sha256}.deb", sha256) for sha256 in hashes])
        answer = board.change(offline.install, wish, index_file, hashes)
    for caution in answer.cautions:
        board.warn(caution)
    return answer.result


def _watched(board: Board) -> AbstractContextManager[None]:
    """preflight's total is for all of the steps' packages, so it holds until one step has installed some."""
    planning = board.record.planning
    if board.check_mode or planning is None or (planning.apt and not planning.apt.packages):
        return nullcontext()
    is_whole = planning.apt and not any(change.kind == APT for change in board.record.changes)
    total = planning.apt.download_bytes + planning.apt.installed_bytes if planning.apt and is_whole else None
    return board.filling("apt", planning.knowledge.survey.room["system"], total)


def ensure_apt(board: Board, wish: AptWish) -> AptResult:
    with _watched(board):
        if board.settings.is_offline:
            return _from_bundle(board, board.settings.store(), wish)
        return board.change(converge_apt, wish)

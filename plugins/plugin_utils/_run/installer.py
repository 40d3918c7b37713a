"""Resolve, send, install: brings one environment to its plan, with its files from the store."""

import json
import posixpath
import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from ...module_utils._base.changes import ABSENT, SETTING, Change
from ...module_utils._base.errors import Refusal
from ...module_utils._facts.detect import Facts
from ...module_utils._formats.distributions import requirement_name, wheel_identity
from ...module_utils._formats.wheel_size import installed_bytes, large_bytes
from ...module_utils._install import converge
from ...module_utils._install.converge import Lack
from ...module_utils._install.resolving import Resolved, Resolving
from ...module_utils._model.places import FileRef
from ...module_utils._model.plan import Plan
from ...module_utils._steps.pytorch import NEEDS_NEW_PLAN
from ...module_utils._system.staging import Staging
from .._catalog.files import File
from .._catalog.requirements import Packages
from .._plan.dependencies import dependency_kind, guessed_changes, offered_in, unplanned_needs, wheels_to_install
from .._store.background import in_background
from .._store.gpu_parts import check_gpu_part, gpu_of
from .._store.progress import DEPENDENCIES, Progress
from .._store.records import Files
from .._store.store import Store
from .._store.stored_wheels import note_marks, stored_wheels
from .board import Board
from .dependencies import known_set
from .files import Carrier, bring_back, unpacks_ahead
from .upgrade import Upgrade


class Unplanned(Refusal):
    """The packages need GPU packages that the plan does not have. Nothing has been installed."""

    def __init__(self, names: set[str], offered: Packages) -> None:
        super().__init__(f"The packages need {', '.join(sorted(names))}. Name that among your requirements.")
        self.names, self.offered = sorted(names), offered


def _touches_torch(lack: Lack, dependencies: Sequence[FileRef]) -> bool:
    """Then its numbers are compared too, and not only the imports."""
    if lack.inventory is None or any(not file.filename.startswith("pip-") for file in lack.need.files):
        return True
    torch = lack.inventory.own.get("torch")
    needs = {"numpy", *map(requirement_name, torch["requires"] if torch else [])}
    return any(wheel_identity(file.filename)[0] in needs for file in dependencies)


class Installer:
    def __init__(self, board: Board, store: Store, plan: Plan, facts: Facts) -> None:
        self.board, self.store, self.plan, self.facts = board, store, plan, facts
        self._unpacks = unpacks_ahead(board, plan)
        self.send = Carrier(board, store, plan.place.python.base_executable if self._unpacks else None).send

    def resolve(self, run_pip: Callable[[Resolving], Resolved], kind: Sequence[Any], folder: Path) -> Files:
        """Has the board download the wheels, and brings them into the folder."""
        board, network = self.board, self.store.network
        board.say(Progress("Resolving the Python dependencies for every board of this kind"))
        given = {**board.settings.build_secrets, **board.settings.listing.secrets}
        secrets = {
            line: given[line] for line in [*self.plan.requirements, *self.plan.application.options] if line in given
        }
        locked = ["==".join(wheel_identity(file["filename"])) for file in self.store.locked_set(kind) or []]
        secrets_file = board.hand_over("addresses", json.dumps(secrets)) if secrets else None
        stored = stored_wheels(self.store, kind)
        resolved = run_pip(
            Resolving(kind[-1], locked, secrets_file, network.timeout, network.retries, stored, self._unpacks)
        )
        board.say(Progress("Collecting the Python dependencies for the store"))
        held = {wheel.file.sha256 for wheel in stored}
        for name, sha256, _ in resolved.files:
            if not re.fullmatch(r"\w[\w.+!-]*\.whl [0-9a-f]{64}", f"{name} {sha256}"):
                raise Refusal(f"pip left {name!r}, which is not a wheel.")
            if sha256 not in held:
                bring_back(board, posixpath.join(resolved.folder, name), folder / str(sha256), resolved.sizes[name])
        note_marks(self.store, resolved.marks)
        return [{"filename": file.filename, "sha256": str(file.sha256)} for file in resolved.files]

    def _installing(self, files: Sequence[FileRef]) -> AbstractContextManager[None]:
        total = 0
        for file in (file for file in files if file.filename.endswith(".whl")):
            with suppress(OSError), ZipFile(self.store.path_of(str(file.sha256))) as wheel:
                total += installed_bytes(wheel) - (large_bytes(wheel) if self._unpacks else 0)
        room = self.board.record.current.knowledge.survey.room["storage"]
        return self.board.filling("Installing the packages", room, total)

    def _kind(self, lack: Lack) -> list[Any]:
        asked = lack.asked if self.plan.skipped_defaults is None else lack.essentials
        return dependency_kind(self.plan, self.facts, asked)

    def _supply(self, lack: Lack) -> list[FileRef]:
        """Sends all that the board lacks, and returns the dependencies among it."""
        plan, need = self.plan, lack.need
        pip = [file for file in need.files if plan.pytorch.pip and file == plan.pytorch.pip.file]
        self.send(need, pip)

        def run_pip(order: Resolving) -> Resolved:
            self.send(need, plan.application.files)
            staging = Staging(plan.place.staging)
            with self.board.collecting(DEPENDENCIES, [staging.scratch, staging.kept]):
                resolved = self.board.change(converge.resolve, plan, order)
            need.staged.update(
                {file.filename: str(file.sha256) for file in resolved.files if file.filename in resolved.sizes}
            )
            return resolved

        kind = self._kind(lack)
        resolve = partial(self.resolve, run_pip, kind)
        with in_background(self.send, need, [file for file in need.files if file not in pip]):
            resolved = self.store.dependency_set(kind, resolve, self.board.say) if lack.inventory else []
        chosen = self._chosen(lack, resolved)
        self.send(need, chosen)
        return chosen

    def _chosen(self, lack: Lack, resolved: Files) -> list[FileRef]:
        plan, offered = self.plan, offered_in(resolved, self.store)
        if lack.inventory and (names := unplanned_needs(plan, offered, lack.inventory.markers)):
            raise Unplanned(names, offered)
        chosen = (
            wheels_to_install(plan, lack, lack.inventory, resolved, self.store) if lack.inventory and resolved else []
        )
        for file in chosen:
            if warning := check_gpu_part(file.filename, str(file.sha256), gpu_of(plan, self.facts), self.store):
                self.board.warn(warning)
                self.board.report(notes=[warning])
        return chosen

    def _sizes(self, lack: Lack, dependencies: Sequence[FileRef]) -> dict[str, int | None]:
        """By the subjects of their changes."""
        by_origin, sizes = {file.origin: file for file in self.board.record.current.files}, {}
        for ref in [*lack.need.files, *dependencies]:
            file = by_origin.get(ref.origin) or File(ref.filename)
            name = wheel_identity(ref.filename)[0] if ref.filename.endswith(".whl") else ref.filename
            sizes[name] = self.board.once(f"size {file.origin}", partial(self.store.size_of, file, ref.sha256))
        return sizes

    def _foresee(self, lack: Lack) -> None:
        board, changes, start = self.board, self.board.record.changes, len(self.board.record.changes)
        resolved = known_set(board, self.store, self._kind(lack)) if lack.inventory else []
        is_known = resolved is not None and all(self.store.path_of(file["sha256"]).is_file() for file in resolved)
        chosen = self._chosen(lack, resolved) if resolved and is_known else []
        coming = offered_in([{"filename": file.filename, "sha256": str(file.sha256)} for file in chosen], self.store)
        board.change(converge.foresee, self.plan, chosen, coming)
        sizes = self._sizes(lack, chosen)
        changes[start:] = [
            each._replace(size=None if each.wanted == ABSENT else sizes.get(each.subject)) for each in changes[start:]
        ]
        for guess in guessed_changes(self.plan, lack, lack.inventory) if lack.inventory and not is_known else []:
            board.announce(guess)

    def converge_for_a_build(self) -> None:
        """Its private environment needs no way back."""
        if lack := self.board.change(converge.prepare, self.plan).lack:
            dependencies = self._supply(lack)
            with self._installing([*lack.need.files, *dependencies]):
                self.board.change(converge.install, self.plan, dependencies, None)

    def converge(self, has_torch: bool) -> str | None:
        """With a way back from every change. Returns why the prebuilt torchvision does not work, if it does not."""
        board, plan, upgrade = self.board, self.plan, Upgrade(self.board, self.plan)
        lack, problem = board.change(converge.prepare, plan)
        if lack is None:
            return problem
        if board.check_mode:
            self._foresee(lack)
            return None
        dependencies = self._supply(lack)
        is_compared = board.settings.verify_command or _touches_torch(lack, dependencies)
        passed = upgrade.passing_now() if has_torch and is_compared else []
        try:
            with self._installing([*lack.need.files, *dependencies]):
                problem = board.change(converge.install, plan, dependencies, upgrade.way_back(passed))
        except Refusal as refusal:
            raise upgrade.undone_for(str(refusal)) from None
        if problem and has_torch:
            upgrade.undo()  # The old pair serves until one is compiled.
        else:
            upgrade.judge(passed)
            board.change(converge.finish, plan)
        return problem


def install_pytorch(board: Board) -> str | None:
    """The driver of the step pytorch."""
    planning = board.record.current
    if planning.refusal:
        raise Refusal(planning.refusal)
    board.record.early = None  # What was sent early is now this install's to keep.
    if board.check_mode and planning.knowledge.survey.venv.is_unsettled:
        path = planning.plan.place.path
        text = f"mend what was cut off or lost in {path}, and install what it then lacks"
        board.announce(Change("pytorch", text, SETTING, path, "whole", "half changed or damaged", is_estimate=True))
        return None
    facts, has_torch = planning.knowledge.facts, "torch" in planning.knowledge.survey.venv.packages
    try:
        problem = Installer(board, board.settings.store(facts, board.check_mode), planning.plan, facts).converge(
            has_torch
        )
    except Unplanned as unplanned:
        if unplanned.offered == board.record.resolved:
            raise
        board.say(f"The packages also need {', '.join(unplanned.names)}, so the plan is made again")
        board.record.resolved, board.record.planning = unplanned.offered, None
        return NEEDS_NEW_PLAN
    if not problem:
        return None
    board.warn(f"The prebuilt torchvision does not work with this torch ({problem}), so one is compiled.")
    board.record.planning = None  # The board has noted that, for the next plan.
    return NEEDS_NEW_PLAN

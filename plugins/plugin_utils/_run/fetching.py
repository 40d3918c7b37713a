"""Brings what a plan needs into the store, and plans again with what each file turns out to hold."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from ...module_utils._base.errors import Refusal
from .._builds.inspection import check_source, inspect_archive
from .._catalog import resolve
from .._catalog.contents import FileContents
from .._catalog.entries import Wheel
from .._catalog.files import File
from .._plan.choice import Chosen
from .._plan.knowledge import Knowledge
from .._plan.planner import make_plan
from .._store.gpu_parts import check_gpu_part, gpu_of
from .._store.inspection import Misfit, check_gpu_code, gpu_code_misfit, inspector
from .._store.prebuilt_vision import why_lost
from .._store.store import Inspect, Store
from .board import Board
from .learning import passing_over_vision, plan_with_builds, unrefused


class Fetcher:
    def __init__(self, board: Board, store: Store, knowledge: Knowledge) -> None:
        self.board, self.store, self.facts = board, store, knowledge.facts
        self.planned = make_plan(board.settings, knowledge)
        self.files: list[File] = []
        self.under_way: File | None = None
        self.notes: list[str] = []
        self.unopened: list[str] = []  # What check mode did not download.
        self._passed_over: str | None = None  # Why the prebuilt torchvision is not used.

    @property
    def chosen(self) -> Chosen:
        return self.planned.chosen

    def _learn(self, knowledge: Knowledge) -> None:
        self.planned = make_plan(self.board.settings, knowledge)

    def _needed(self) -> Sequence[File]:
        self.planned = plan_with_builds(self.board.settings, self.chosen.knowledge, self.store)
        return unrefused(self.planned).files

    def _warn(self, text: str) -> None:
        self.board.warn(text)
        self.notes.append(text)

    def _inspector(self, file: File) -> Inspect:
        facts = self.facts
        kind = resolve.Board(facts["l4t"] or "", facts["soc"], facts["machine"] or "", self.chosen.python)
        return inspector(file, self.chosen.entry, kind, self.store)

    def _open(self, file: File, inspect: Inspect) -> str:
        self.under_way = file
        contents = self.store.obtain(file, self.chosen.sha256_of(file), inspect, self.board.say)
        self._learn(self.chosen.knowledge.with_files({file.origin: {**contents}}))
        return contents["sha256"]

    def _misfit(self, wheel: Wheel, sha256: str) -> Misfit | None:
        capability, choice = self.facts["gpu"]["compute_capability"], self.chosen.choice
        if not (capability and choice and choice.entry.cuda != "none"):
            return None
        return gpu_code_misfit(wheel.name, self.store.path_of(sha256), capability, self.facts["l4t"] or "", self.store)

    def _obtain(self, file: File) -> None:
        entry, capability = self.chosen.entry, self.facts["gpu"]["compute_capability"]
        builds = [build for build in self.planned.pending if build.recipe.source == file]
        if file in self.chosen.listing.files:  # pip opens it, and the wheel that it makes is looked at.
            self._open(file, lambda _: {})
            return
        sha256 = self._open(file, inspect_archive if builds else self._inspector(file))
        is_gpu_package = file in [wheel.file for wheel in self.planned.gpu.install.values()]
        if is_gpu_package and (
            warning := check_gpu_part(file.filename, sha256, gpu_of(self.planned.plan, self.facts), self.store)
        ):
            self._warn(warning)
        for build in builds:
            check_source(build, sha256, self.store)
        for wheel in entry.wheels if entry and entry.cuda != "none" else []:
            if wheel.file != file or not capability:
                continue
            if note := check_gpu_code(wheel.name, self.store.path_of(sha256), capability, self.store):
                self.notes.append(note)
            if misfit := self._misfit(wheel, sha256):
                self._warn(f"{file.filename} may fail with 'no kernel image': {misfit.reason}.")

    @property
    def _is_bound(self) -> bool:
        """Whether this run may use only what its bundle or lock file has."""
        return self.store.network.is_offline or bool(self.store.lock and not self.store.lock.is_updating)

    def _is_withheld(self, file: File, expected: str | None) -> bool:
        if self.store.lock:
            try:
                self.store.lock.hash_to_expect(file, expected)
            except Refusal:
                return not self.store.lock.hash_of(file)
        return self.store.network.is_offline and self.store.is_out_of_reach(file, expected)

    def _cannot_open(self, expected: str | None) -> bool:
        return self.board.check_mode and not (expected and self.store.holds(expected))

    def _vision_misfit(self, vision: Wheel) -> Misfit | None:
        file, expected = vision.file, self.chosen.sha256_of(vision.file)
        if self._is_withheld(file, expected):
            return Misfit("the bundle or lock file has a compiled one in its place", False)
        if self._cannot_open(expected):
            return None
        faults: list[str] = []

        def inspect(path: Path) -> FileContents:
            try:
                return self._inspector(file)(path)
            except Refusal as refusal:
                faults.append(str(refusal).partition(". ")[0])
                if not expected:
                    raise
                return {}  # It is the very file that was meant, so the store keeps it and no board fetches it again.

        try:
            sha256 = self._open(file, inspect)
            return Misfit(faults[0], True) if faults else self._misfit(vision, sha256)
        except Refusal as refusal:
            if reason := next(iter(faults), None) or why_lost(file, refusal):
                return Misfit(reason, True)
            raise

    def _has_compiled_vision(self) -> bool:
        lock = self.store.lock
        built = lock.built if lock and not lock.is_updating else self.store.built
        keys = [file.build for file in self._needed() if file.build]
        return all(built(key) for key in keys if self.chosen.builds.by_key[key].kind == "torchvision")

    def _passes_over(self, file: File) -> bool:
        """Plans the entry's tag where this file is its prebuilt torchvision, and is unfit, gone or changed."""
        before = self.chosen
        vision, tag = before.prebuilt_vision, before.entry and before.entry.torchvision_tag
        if not (vision and tag and vision.file == file and (misfit := self._vision_misfit(vision))):
            return False
        opened = self.chosen
        self._learn(passing_over_vision(opened, misfit.reason))
        may_stay = not misfit.is_certain and (self._is_bound or before.knowledge.has_tried_vision)
        if may_stay and not self._has_compiled_vision():
            self._learn(passing_over_vision(opened, None))
            return False
        self._passed_over = f"The prebuilt {file.filename} is not used: {misfit.reason}."
        self._warn(f"{self._passed_over} This board gets torchvision {tag}, compiled for it.")
        return True

    def foresee(self) -> None:
        """For a plan that is only shown: passes over what is known to be unusable without any download."""
        vision = self.chosen.prebuilt_vision
        with contextlib.suppress(Refusal):  # The plan has its own refusal.
            if vision and vision.file in self._needed():
                expected = self.chosen.sha256_of(vision.file)
                if (expected and self.store.holds(expected)) or self._is_withheld(vision.file, expected):
                    self._passes_over(vision.file)

    def _fetch(self, may_compile: bool) -> None:
        store, is_offline = self.store, self.store.network.is_offline
        seen: set[str] = set()
        missing = []
        # What a file turns out to be decides what is compiled against it, and so which sources are needed.
        while file := next((file for file in self._needed() if file.origin not in seen), None):
            seen.add(file.origin)
            expected = self.chosen.sha256_of(file)
            if file in [build.recipe.source for build in self.planned.pending] and (is_offline or not may_compile):
                continue
            if self._passes_over(file):
                continue
            self.files.append(file)
            if file.build:
                store.check_built(file.build, self.chosen.builds.by_key[file.build].title, self.board.say)
            elif is_offline and store.is_out_of_reach(file, expected):
                missing.append(file.filename)
            elif self._cannot_open(expected):
                if store.lock:
                    store.lock.hash_to_expect(file, expected)
                self.unopened.append(file.filename)
            else:
                self._obtain(file)
        missing += [f"a build of {build.title}" for build in self.planned.pending if is_offline]
        if missing:
            raise store.missing(missing)

    def fetch(self, may_compile: bool = True) -> None:
        """Offline, everything that is missing is named at once."""
        try:
            self._fetch(may_compile)
        except Refusal as refusal:
            if not self._passed_over:
                raise
            raise Refusal(f"{self._passed_over} A compiled one is needed in its place.\n{refusal}") from None

"""Brings what a plan needs into the store, and tells the planner what the files hold."""

import contextlib
import copy
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...module_utils._base.errors import Refusal
from ...module_utils._base.versions import numbers
from ...module_utils._environment.venv import read_state
from .._ansible.action import BoardAction
from .._ansible.board_python import oldest_python
from .._builds.inspection import check_source, inspect_archive
from .._catalog import private_python
from .._catalog.entries import Wheel
from .._catalog.files import File
from .._catalog.resolve import Board
from .._plan.dependencies import dependency_kind
from .._plan.knowledge import Knowledge
from .._plan.planner import Planner
from .._store.inspection import Misfit, check_gpu_code, gpu_code_misfit, inspector
from .._store.prebuilt_vision import why_lost
from .._store.store import Store

# An older Python is too old for some ansible-core, or soon will be.
_SAFE_PYTHON = (3, 10)
_NOWHERE = "/dev/null/environment"


@dataclass
class Fetched:
    files: list[File] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unopened: list[str] = field(default_factory=list)  # What check mode did not download.
    passed_over: str | None = None  # Why the prebuilt torchvision is not used.


def _board_of(planner: Planner) -> Board:
    facts = planner.knowledge.facts
    return Board(facts["l4t"], facts["soc"], facts["machine"], planner.python)


def as_fresh(planner: Planner, store: Store, keeps_trial: bool = False) -> Planner:
    """For a board of the same kind that has no environment yet, and nothing else that we would install."""
    knowledge = copy.deepcopy(planner.knowledge)
    survey, trial = knowledge.survey, planner.venv["state"].get("trial", {})
    survey.update(toolkits={}, magmas=[], builds={})
    survey["python"].update(executable=survey["python"]["base_executable"])
    survey["venv"].update(path=_NOWHERE, storage=_NOWHERE, exists=False, move=None, owner=survey["user"])
    survey["venv"].update(packages={}, pip=[], libraries=[], in_use={}, torch={"identity": None, "cuda": None})
    survey["venv"].update(restore_points={}, is_unsettled=False)
    survey["venv"]["state"] = {**read_state(_NOWHERE), "trial": trial if keeps_trial else {}}
    fresh = Planner(planner.settings, Knowledge(knowledge.facts, knowledge.login, survey, None, {}))
    # The board may know the hash of a first download that this store has never seen.
    fresh.learn_hashes(lambda file: store.known_hash(file) or planner.sha256_of(file))
    fresh.has_tried_vision = planner.pair.is_in_place(planner.prebuilt_vision) and not trial.get("problem")
    if passed_over := planner.passed_over():
        fresh.pass_over_vision(passed_over["problem"])
    return fresh


def fresh_planners(planner: Planner, store: Store) -> list[Planner]:
    """Where the prebuilt torchvision failed here, a fresh board tries it too, and then needs the compiled one."""
    has_failed = planner.venv["state"].get("trial", {}).get("problem")
    return [as_fresh(planner, store), *([as_fresh(planner, store, keeps_trial=True)] if has_failed else [])]


class Fetcher:
    def __init__(self, action: BoardAction, store: Store) -> None:
        self.action, self.store = action, store

    def _warn(self, text: str, fetched: Fetched) -> None:
        self.action.warn(text)
        fetched.notes.append(text)

    def _misfit(self, wheel: Wheel, planner: Planner) -> Misfit | None:
        facts, path = planner.knowledge.facts, self.store.path_of(str(planner.sha256_of(wheel.file)))
        capability = facts["gpu"]["compute_capability"]
        if not (capability and planner.entry and planner.entry.cuda != "none"):
            return None
        return gpu_code_misfit(wheel.name, path, capability, facts["l4t"], self.store)

    def _obtain(self, file: File, planner: Planner, fetched: Fetched) -> None:
        facts, entry, expected, store = planner.knowledge.facts, planner.entry, planner.sha256_of(file), self.store
        builds = [build for build in planner.pending if build.recipe.source == file]
        inspect = inspect_archive if builds else inspector(file, entry, _board_of(planner), store)
        contents = planner.knowledge.files[file.origin] = store.obtain(file, expected, inspect, self.action.say)
        for build in builds:
            check_source(build, contents["sha256"], store)
        capability = facts["gpu"]["compute_capability"]
        for wheel in entry.wheels if entry and entry.cuda != "none" and capability else []:
            if wheel.file != file:
                continue
            if note := check_gpu_code(wheel.name, store.path_of(contents["sha256"]), capability, store):
                fetched.notes.append(note)
            if misfit := self._misfit(wheel, planner):
                self._warn(f"{file.filename} may fail with 'no kernel image': {misfit.reason}.", fetched)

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
        return bool(self.action._task.check_mode) and not (expected and self.store.holds(expected))

    def _vision_misfit(self, vision: Wheel, planner: Planner) -> Misfit | None:
        file, expected = vision.file, planner.sha256_of(vision.file)
        if self._is_withheld(file, expected):
            return Misfit("the bundle or lock file has a compiled one in its place", False)
        if self._cannot_open(expected):
            return None
        faults: list[str] = []

        def inspect(path: Path) -> dict[str, Any]:
            try:
                return inspector(file, planner.entry, _board_of(planner), self.store)(path)
            except Refusal as refusal:
                faults.append(str(refusal).partition(". ")[0])
                if not expected:
                    raise
                return {}  # It is the very file that was meant, so the store keeps it and no board fetches it again.

        try:
            planner.knowledge.files[file.origin] = self.store.obtain(file, expected, inspect, self.action.say)
            return Misfit(faults[0], True) if faults else self._misfit(vision, planner)
        except Refusal as refusal:
            if reason := next(iter(faults), None) or why_lost(file, refusal):
                return Misfit(reason, True)
            raise

    def _has_compiled_vision(self, planner: Planner) -> bool:
        lock, by_key = self.store.lock, planner.builds.by_key
        built = lock.built if lock and not lock.is_updating else self.store.built
        keys = [file.build for file in planner.needed_files(self.store.built) if file.build]
        return all(built(key) for key in keys if by_key[key].kind == "torchvision")

    def _passes_over(self, file: File, planner: Planner, fetched: Fetched) -> bool:
        """Plans the entry's tag where this file is its prebuilt torchvision, and is unfit, gone or changed."""
        vision, tag = planner.prebuilt_vision, planner.entry and planner.entry.torchvision_tag
        if not (vision and tag and vision.file == file and (misfit := self._vision_misfit(vision, planner))):
            return False
        planner.pass_over_vision(misfit.reason)
        may_stay = not misfit.is_certain and (self._is_bound or planner.has_tried_vision)
        if may_stay and not self._has_compiled_vision(planner):
            planner.pass_over_vision(None)
            return False
        fetched.passed_over = f"The prebuilt {file.filename} is not used: {misfit.reason}."
        self._warn(f"{fetched.passed_over} This board gets torchvision {tag}, compiled for it.", fetched)
        return True

    def foresee(self, planner: Planner) -> None:
        """For a plan that is only shown: passes over what is known to be unusable without any download."""
        vision, store = planner.prebuilt_vision, self.store
        with contextlib.suppress(Refusal):  # The plan's result has its own refusal.
            if vision and vision.file in planner.needed_files(store.built):
                expected = planner.sha256_of(vision.file)
                if (expected and store.holds(expected)) or self._is_withheld(vision.file, expected):
                    self._passes_over(vision.file, planner, Fetched())

    def _fetch(self, planner: Planner, may_compile: bool, fetched: Fetched) -> None:
        store, is_offline = self.store, self.store.network.is_offline
        seen: set[str] = set()
        missing = []
        # What a file turns out to be decides what is compiled against it, and so which sources are needed.
        while file := next((file for file in planner.needed_files(store.built) if file.origin not in seen), None):
            seen.add(file.origin)
            expected = planner.sha256_of(file)
            if file in [build.recipe.source for build in planner.pending] and (is_offline or not may_compile):
                continue
            if self._passes_over(file, planner, fetched):
                continue
            fetched.files.append(file)
            if file.build:
                store.check_built(file.build, planner.builds.by_key[file.build].title, self.action.say)
            elif is_offline and store.is_out_of_reach(file, expected):
                missing.append(file.filename)
            elif self._cannot_open(expected):
                if store.lock:
                    store.lock.hash_to_expect(file, expected)
                fetched.unopened.append(file.filename)
            else:
                self._obtain(file, planner, fetched)
        missing += [f"a build of {build.title}" for build in planner.pending if is_offline]
        if missing:
            raise store.missing(missing)

    def fetch(self, planner: Planner, may_compile: bool = True) -> Fetched:
        """Offline, everything that is missing is named at once."""
        fetched = Fetched()
        try:
            self._fetch(planner, may_compile, fetched)
        except Refusal as refusal:
            if not fetched.passed_over:
                raise
            raise Refusal(f"{fetched.passed_over} A compiled one is needed in its place.\n{refusal}") from None
        return fetched

    def interpreter(self, facts: Mapping[str, Any]) -> tuple[File, str] | None:
        """The private interpreter and its hash, also where only another controller's newer Ansible would need it."""
        file, python = self.action.python_archive(), numbers(facts["python"]["version"] or "")
        is_default = file.sha256 == private_python.DEFAULT["sha256"]
        if python >= _SAFE_PYTHON or (is_default and facts["machine"] != private_python.DEFAULT_MACHINE):
            return None
        store = self.action.read_settings()[0].store()  # As the role bootstrap opens it, which has no facts yet.
        try:
            return file, store.obtain(file, file.sha256, private_python.inspect_archive, self.action.say)["sha256"]
        except Refusal as refusal:
            if python < numbers(oldest_python()):
                raise
            self.action.warn(f"The private interpreter is left out, and a newer ansible-core will need it. {refusal}")
            return None

    def describe(self, plan: Mapping[str, Any], facts: Mapping[str, Any]) -> tuple[list[Any], str]:
        """The kind that the plan's Python dependencies are kept under, and the platform of its apt packages."""
        described = self.action.run_module("_export", step="describe", plan=plan)
        return dependency_kind(plan, facts, described["asked"]), described["platform"]

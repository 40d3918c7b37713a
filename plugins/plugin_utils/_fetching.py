"""Brings what a plan needs into the store, and tells the planner what the files hold."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..module_utils._errors import Refusal
from ..module_utils._venv import read_state
from ..module_utils._versions import numbers
from . import _private_python as private_python
from ._action import BoardAction
from ._board_python import oldest_python
from ._build_inspection import check_source, inspect_archive
from ._files import File
from ._inspection import check_gpu_code, inspector
from ._installer import dependency_kind
from ._knowledge import Knowledge
from ._planner import Planner
from ._resolve import Board
from ._store import Store

# An older Python is too old for some ansible-core, or soon will be.
_SAFE_PYTHON = (3, 10)
_NOWHERE = "/dev/null/environment"


@dataclass
class Fetched:
    files: list[File] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unopened: list[str] = field(default_factory=list)  # What check mode did not download.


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
    return fresh


def fresh_planners(planner: Planner, store: Store) -> list[Planner]:
    """Where the prebuilt torchvision failed here, a fresh board tries it too, and then needs the compiled one."""
    has_failed = planner.venv["state"].get("trial", {}).get("problem")
    return [as_fresh(planner, store), *([as_fresh(planner, store, keeps_trial=True)] if has_failed else [])]


class Fetcher:
    def __init__(self, action: BoardAction, store: Store) -> None:
        self.action, self.store = action, store

    def _obtain(self, file: File, planner: Planner) -> str | None:
        """Returns a note, if there is one."""
        facts, entry, expected, store = planner.knowledge.facts, planner.entry, planner.sha256_of(file), self.store
        builds = [build for build in planner.pending if build.recipe.source == file]
        board = Board(facts["l4t"], facts["soc"], facts["machine"], planner.python)
        inspect = inspect_archive if builds else inspector(file, entry, board, store)
        contents = planner.knowledge.files[file.origin] = store.obtain(file, expected, inspect, self.action.say)
        for build in builds:
            check_source(build, contents["sha256"], store)
        capability = facts["gpu"]["compute_capability"]
        for wheel in entry.wheels if entry and entry.cuda != "none" and capability else []:
            if wheel.file == file:
                return check_gpu_code(wheel.name, store.path_of(contents["sha256"]), capability, store)
        return None

    def fetch(self, planner: Planner, may_compile: bool = True) -> Fetched:
        """Offline, everything that is missing is named at once."""
        store, fetched, is_offline = self.store, Fetched(), self.store.network.is_offline
        seen: set[str] = set()
        missing = []
        # What a file turns out to be decides what is compiled against it, and so which sources are needed.
        while file := next((file for file in planner.needed_files(store.built) if file.origin not in seen), None):
            seen.add(file.origin)
            expected = planner.sha256_of(file)
            if file in [build.recipe.source for build in planner.pending] and (is_offline or not may_compile):
                continue
            fetched.files.append(file)
            if file.build:
                store.check_built(file.build, planner.builds.by_key[file.build].title, self.action.say)
            elif is_offline and store.is_out_of_reach(file, expected):
                missing.append(file.filename)
            elif self.action._task.check_mode and not (expected and store.holds(expected)):
                if store.lock:
                    store.lock.hash_to_expect(file, expected)
                fetched.unopened.append(file.filename)
            elif note := self._obtain(file, planner):
                fetched.notes.append(note)
        missing += [f"a build of {build.title}" for build in planner.pending if is_offline]
        if missing:
            raise store.missing(missing)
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

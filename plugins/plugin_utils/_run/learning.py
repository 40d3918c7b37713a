"""Tells the planner what the store knows."""

from collections.abc import Callable
from dataclasses import replace

from ...module_utils._base.errors import Refusal
from .._catalog.files import File
from .._plan.choice import Chosen
from .._plan.knowledge import Knowledge, KnownFile, Opened
from .._plan.planner import Planned, make_plan
from .._settings.variables import Settings
from .._store.store import Store


def with_hashes(settings: Settings, knowledge: Knowledge, known_hash: Callable[[File], str | None]) -> Knowledge:
    files = Chosen(settings, knowledge).files_to_know
    return replace(knowledge, files={file.origin: {"sha256": known_hash(file)} for file in files})


def passing_over_vision(chosen: Chosen, problem: str | None) -> Knowledge:
    """With this, the entry's tag is planned in place of its prebuilt torchvision. None takes that back."""
    vision = chosen.prebuilt_vision
    found: Opened = (
        {vision.file.origin: {"sha256": chosen.sha256_of(vision.file), "problem": problem}} if vision else {}
    )
    return chosen.knowledge.with_files(found)


def _built(store: Store, key: str) -> KnownFile:
    record = store.built(key)
    return {**record} if record else {}


def plan_with_builds(settings: Settings, knowledge: Knowledge, store: Store) -> Planned:
    """The plan, once the store has said which of its builds are done."""
    planned = make_plan(settings, knowledge)
    try:
        records = {file.build: _built(store, file.build) for file in planned.files if file.build}
    except Refusal as refusal:
        return replace(planned, refusal=str(refusal))
    return make_plan(settings, knowledge.with_files(records)) if records else planned


def unrefused(planned: Planned) -> Planned:
    if planned.refusal:
        raise Refusal(planned.refusal)
    return planned

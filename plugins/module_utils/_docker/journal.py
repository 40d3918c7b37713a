"""The record of a move that is under way. Its stage is its file's name, so that systemd can see it."""

import json
import os
from typing import Dict, List, NamedTuple, Optional, Tuple

from .._base.changes import read_text, sync_folder, write_atomically
from .._base.errors import Refusal
from .._model.wire import from_data, to_data

FOLDER, FORMAT = "/var/lib/edgeml-jetson/docker-move", 1
# Docker has not run from the new place; it may not start; it may have run from the new place.
STAGES = COPYING, SWITCHING, SWITCHED = "copying", "switching", "switched"


class Part(NamedTuple):
    is_store: bool  # containerd's, and not Docker's own folder.
    source: str
    target: str

    @property
    def aside(self) -> str:
        return f"{self.source}.edgeml-jetson-old"


class Journal(NamedTuple):
    parts: List[Part]
    files: Dict[str, Optional[str]]  # As they were before.


def path_of(stage: str) -> str:
    return f"{FOLDER}/{stage}.json"


def is_open() -> bool:
    return os.path.exists(FOLDER)


def read_journal() -> Optional[Tuple[str, Journal]]:
    for stage in (stage for stage in STAGES if os.path.exists(path_of(stage))):
        try:
            record = json.loads(read_text(path_of(stage)) or "")
            if record.pop("format") == FORMAT:
                return stage, from_data(Journal, record)
        except (ValueError, KeyError, TypeError, AttributeError):
            pass
        raise Refusal(
            f"A move of Docker's data was cut off, and {path_of(stage)} is damaged or from a newer edgeml.jetson. "
            "Nothing was deleted: docs/docker.md says how to go on."
        )
    return None


def begin(journal: Journal) -> None:
    os.makedirs(os.path.dirname(FOLDER), exist_ok=True)
    os.makedirs(FOLDER, 0o700, exist_ok=True)  # daemon.json may hold a password.
    write_atomically(path_of(COPYING), json.dumps({"format": FORMAT, **to_data(journal)}))
    sync_folder(os.path.dirname(FOLDER))


def advance(stage: str, to: str) -> None:
    os.sync()
    os.rename(path_of(stage), path_of(to))
    sync_folder(FOLDER)


def close() -> None:
    os.sync()
    for name in os.listdir(FOLDER):
        os.unlink(f"{FOLDER}/{name}")
    os.rmdir(FOLDER)

"""Root's own record of each environment. Whatever root acts on comes from here, and not from the user's files."""

import contextlib
import glob
import hashlib
import json
import os
import re
from typing import Any, Dict, List

from .._base.changes import RECORD, Changes, read_text
from .._base.errors import Refusal

RECORD_FORMAT = 1
RECORDS = "/var/lib/edgeml-jetson/environments"
# An environment in this folder is a link into the data folder.
LINK_FOLDER = "/opt/jetson"
DEFAULT_ENVIRONMENT = f"{LINK_FOLDER}/pytorch"
NEEDS = ("cuda", "cudnn", "apt")  # The parts of a recipe that lead to apt installs.
_KINDS = {"path": str, "storage": str, "owned": bool, "activates": bool, "needs": dict, "fact": dict, "state": dict}


def environment_name(path: str) -> str:
    base = re.sub(r"[^A-Za-z0-9_-]", "_", os.path.basename(path))
    return base if path == f"{LINK_FOLDER}/{base}" else f"{base}-{hashlib.sha256(os.fsencode(path)).hexdigest()[:8]}"


def record_file(path: str) -> str:
    return f"{RECORDS}/{environment_name(path)}.json"


def _read(file: str) -> Dict[str, Any]:
    """A damaged record counts as none."""
    with contextlib.suppress(ValueError, KeyError, TypeError, OSError):
        record = json.loads(read_text(file) or "")
        if record["format"] > RECORD_FORMAT:
            raise Refusal(f"{file} was written by a newer edgeml.jetson. Upgrade the collection.")
        if all(isinstance(record.get(key, kind()), kind) for key, kind in _KINDS.items()) and record["path"]:
            return dict(record)
    return {}


def read_record(path: str) -> Dict[str, Any]:
    return _read(record_file(path))


def all_records() -> List[Dict[str, Any]]:
    return list(filter(None, map(_read, sorted(glob.glob(f"{RECORDS}/*.json")))))


def update_record(path: str, changes: Changes, **news: Any) -> None:
    """The note of an uninstall that was cut off holds only until the next update."""
    old = {key: value for key, value in read_record(path).items() if key != "leaving"}
    record = {**old, **news, "format": RECORD_FORMAT, "path": path}
    changes.write(record_file(path), json.dumps(record, indent=2, sort_keys=True) + "\n", kind=RECORD)

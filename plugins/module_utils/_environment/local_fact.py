"""Tells other playbooks what is installed, as ansible_local.jetson."""

import contextlib
import json
from typing import Any, Dict, Optional

from .._base.changes import RECORD, Changes, read_text
from .record import all_records

LOCAL_FACT = "/etc/ansible/facts.d/jetson.fact"
FORMAT = 1


def listed_environments() -> Optional[Dict[str, Any]]:
    """None if the file is a newer release's. A damaged one is made again from root's records."""
    with contextlib.suppress(ValueError, KeyError, TypeError, OSError):
        fact = json.loads(read_text(LOCAL_FACT) or "")
        return None if fact["format"] > FORMAT else dict(fact["environments"])
    return {record["path"]: record["fact"] for record in all_records() if record.get("fact")}


def record_environment(path: str, description: Dict[str, Any], changes: Changes) -> None:
    """An empty description takes it off the list."""
    environments = listed_environments()
    if environments is None:
        changes.warnings.append(f"{LOCAL_FACT} was written by a newer edgeml.jetson, so it is left as it is.")
        return
    environments = {name: each for name, each in {**environments, path: description}.items() if each}
    fact = {"format": FORMAT, "environments": environments}
    changes.write(LOCAL_FACT, json.dumps(fact, indent=2, sort_keys=True) + "\n", kind=RECORD)

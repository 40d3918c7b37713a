"""Tells other playbooks what is installed, as ansible_local.jetson."""

import contextlib
import json
from typing import Any, Dict, Optional

from ._changes import Changes, read_text

LOCAL_FACT = "/etc/ansible/facts.d/jetson.fact"
FORMAT = 1


def _read() -> Optional[Dict[str, Any]]:
    with contextlib.suppress(ValueError, KeyError, TypeError):
        fact = json.loads(read_text(LOCAL_FACT) or json.dumps({"format": FORMAT, "environments": {}}))
        if fact["format"] == FORMAT and isinstance(fact["environments"], dict):
            return dict(fact)
    return None


def recorded_environment(path: str) -> Any:
    return (_read() or {}).get("environments", {}).get(path)


def record_environment(path: str, description: Optional[Dict[str, Any]], changes: Changes) -> None:
    """None takes it off the list."""
    fact = _read()
    if fact is None:
        changes.warnings.append(f"{LOCAL_FACT} is not in a format that this release writes, so it is left as it is.")
        return
    fact["environments"][path] = description
    if description is None:
        del fact["environments"][path]
    changes.write(LOCAL_FACT, json.dumps(fact, indent=2, sort_keys=True) + "\n")

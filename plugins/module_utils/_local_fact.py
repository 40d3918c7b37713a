"""Tells other playbooks what is installed, as ansible_local.jetson."""

import json
from typing import Any, Dict

from ._changes import Changes, read_text

LOCAL_FACT = "/etc/ansible/facts.d/jetson.fact"
FORMAT = 1


def record_environment(path: str, description: Dict[str, Any], changes: Changes) -> None:
    try:
        fact = json.loads(read_text(LOCAL_FACT) or json.dumps({"format": FORMAT, "environments": {}}))
        is_ours = fact["format"] == FORMAT and isinstance(fact["environments"], dict)
    except (ValueError, KeyError, TypeError):
        is_ours = False
    if not is_ours:
        changes.warnings.append(f"{LOCAL_FACT} is not in a format that this release writes, so it is left as it is.")
        return
    fact["environments"][path] = description
    changes.write(LOCAL_FACT, json.dumps(fact, indent=2, sort_keys=True) + "\n")

"""Results that a change of structure must leave as they are. They lie in tests/golden, one JSON file for each."""

import json
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "golden"


def assert_golden(name, found, scratch):
    """Where a result is meant to change, copy the file that the failure names over the golden one."""
    lines = [f"{json.dumps(key)}: {json.dumps(value, sort_keys=True)}" for key, value in sorted(found.items())]
    new, golden = scratch / f"{name}.json", FOLDER / f"{name}.json"
    new.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    assert json.loads(new.read_text()) == json.loads(golden.read_text()), f"If that is meant: cp {new} {golden}"

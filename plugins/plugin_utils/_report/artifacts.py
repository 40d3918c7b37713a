"""A board's result in short, for AWX's job artifacts."""

from collections.abc import Mapping
from typing import Any, TypedDict

from ...module_utils._verdict.findings import ALARMS
from .._catalog.values import nested
from .fleet import board_report

ARTIFACT = "jetson_boards"


class Artifact(TypedDict):
    status: str
    gpu: str | None
    torch: str | None
    changes: list[str]
    problems: list[str]


def artifact_of(record: Mapping[str, Any]) -> Artifact:
    board = board_report("", record)
    return {
        "status": board["status"],
        "gpu": record.get("gpu"),
        "torch": nested(record, "torch.version"),
        "changes": [change["text"] for change in board["changes"]],
        "problems": [f"{check['name']}: {check['reason']}" for check in board["checks"] if check["status"] in ALARMS],
    }

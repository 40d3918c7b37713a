"""Whether a board passed, from what was run on it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class Verdict(NamedTuple):
    gpu: str
    failures: list[str]
    notes: list[str]


def judge(
    imports: Mapping[str, Mapping[str, Any]], required: Sequence[str], gpu: Mapping[str, Any], require_gpu: bool
) -> Verdict:
    failures: list[str] = []
    notes: list[str] = []
    for name, found in imports.items():
        if found["status"] != "ok":
            (failures if name in required else notes).append(
                f"{name} does not import ({found['status']}): {found['error']}"
            )
    if failures:
        failures.append(
            "Supply what is missing with jetson_pytorch_packages, or with apt or libraries in a map entry. "
            "To get another pair, run site.yml with jetson_pytorch_version set to it."
        )
    if gpu["result"] == "passed":
        return Verdict("passed", failures, notes)
    if not require_gpu:
        return Verdict("skipped", failures, [*notes, f"The GPU check was skipped: {gpu['reason']}."])
    if gpu["imports"] or not failures:
        failures.append(
            f"No GPU operation succeeded: {gpu['reason']}. Check that the user is in the video and render groups and "
            "that this torch is for this JetPack. Where no GPU is expected, set jetson_verify_require_gpu: false."
        )
    return Verdict("failed", failures, notes)

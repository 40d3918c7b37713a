"""A plan in words: its row of the table, its notes and its warnings."""

from collections.abc import Mapping, Sequence
from typing import Any

from ._files import File
from ._planner import Planner


def board_cells(facts: Mapping[str, Any]) -> dict[str, str | None]:
    return {"Module": facts["module"] or facts["model"], "JetPack": facts["jetpack"], "L4T": facts["l4t"]}


def build_refusal(tag: str) -> str:
    return (
        f"This torch has no prebuilt torchvision: it needs a build from the source tag {tag}, and this collection does "
        "not compile yet. Give a torchvision wheel with jetson_pytorch_wheels, or choose a version that has one "
        "(docs/compatibility.md)."
    )


def warnings(planner: Planner, plan: Mapping[str, Any]) -> list[str]:
    lines = []
    for name, version in plan["keep"].items():
        if planner.pair.is_swapped(name):
            lines.append(
                f"{name} was swapped for another build, {version}, which is kept. "
                "Set jetson_pytorch_version to go back to the planned one."
            )
    return lines


def notes(planner: Planner, plan: Mapping[str, Any], files: Sequence[File]) -> list[str]:
    lines = list(planner.choice.notes) if planner.choice and plan["from_entry"] else []
    lines += planner.knowledge.survey["storage"]["notes"]
    if move := planner.venv["move"]:
        lines.append(f"The environment's files move to {move['to']}. Its path and its packages stay the same.")
    for name in plan["install"]:
        found = planner.venv["packages"].get(name)
        if planner.pair.is_swapped(name):
            lines.append(f"{name} was changed since it was installed, and is put back.")
        elif found:
            cause = "you asked for a version" if planner.settings.version else "the pair is no working CUDA build"
            lines.append(f"{name} {found['version']} is replaced, because {cause}.")
    for file in files:
        if not file.sha256 and not file.path:
            lines.append(f"No hash is published for {file.filename}. The first download's is recorded and enforced.")
    return lines


def cells(planner: Planner, plan: Mapping[str, Any]) -> dict[str, str | None]:
    def cell(name: str) -> str | None:
        if name in plan["install"]:
            return str(plan["install"][name]["version"])
        return f"{plan['keep'][name]} (kept)" if name in plan["keep"] else None

    need = plan["recipe"]["cuda"]
    return {
        "torch": cell("torch"),
        "torchvision": f"build {plan['build']}" if plan["build"] else cell("torchvision"),
        "CUDA": need if need in ("bundled", "none") else plan["cuda"]["version"],
        "Why": planner.choice.reason if planner.choice and plan["from_entry"] else "it works already",
    }

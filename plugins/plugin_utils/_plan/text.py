"""A plan in words: its row of the table, its notes and its warnings."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...module_utils._formats.distributions import PAIR
from .._catalog.files import File
from .planner import Planner


def board_cells(facts: Mapping[str, Any]) -> dict[str, str | None]:
    return {"Module": facts["module"] or facts["model"], "JetPack": facts["jetpack"], "L4T": facts["l4t"]}


def warnings(planner: Planner, plan: Mapping[str, Any]) -> list[str]:
    lines = []
    for name, version in plan["keep"].items():
        if planner.pair.is_swapped(name):
            lines.append(
                f"{name} was swapped for another build, {version}, which is kept. "
                "Set jetson_pytorch_version to go back to the planned one."
            )
    if plan["magma"] and not planner.settings.build_torch:
        lines.append("torch will not use this MAGMA: that takes a torch compiled for it. Set jetson_pytorch_build too.")
    for name in set(planner.venv["packages"]) - {*PAIR, *plan["keep"], *plan["install"]}:
        is_listed = any(line["kind"] == "extension" for line in plan["builds"])
        if not is_listed and (plan["is_new_torch"] or planner.pair.is_for_another_torch(name)):
            lines.append(
                f"{name} was compiled for another torch. List it in jetson_pytorch_extensions, or uninstall it."
            )
    return lines


def notes(planner: Planner, plan: Mapping[str, Any], files: Sequence[File]) -> list[str]:
    lines = list(planner.choice.notes) if planner.choice and plan["from_entry"] else []
    lines += planner.knowledge.survey["storage"]["notes"]
    if planner.venv["needs_repair"]:
        lines.append(f"The environment in {planner.venv['storage']} has lost a part. A real run mends that first.")
    elif planner.venv["is_unsettled"]:
        lines.append("An upgrade or a rollback was cut off. A real run settles that first, and then plans again.")
    if move := planner.venv["move"]:
        lines.append(f"The environment's files move to {move['to']}. Its path and its packages stay the same.")
    for name in plan["install"]:
        found = planner.venv["packages"].get(name)
        if planner.pair.is_swapped(name):
            lines.append(f"{name} was changed since it was installed, and is put back.")
        elif found and "built_for" in plan["install"][name]:
            lines.append(f"{name} {found['version']} is replaced by one compiled for this torch and these settings.")
        elif found:
            cause = "you asked for a version" if planner.settings.version else "the pair is no working CUDA build"
            lines.append(f"{name} {found['version']} is replaced, because {cause}.")
    for file in files:
        if not (file.sha256 or file.path or file.build):
            lines.append(f"No hash is published for {file.filename}. The first download's is recorded and enforced.")
    if any(name.startswith("python3") and name.endswith("-dev") for name in plan["build_apt"]):
        lines.append("A builder gets Python's headers from apt, which brings that Python to Ubuntu's latest patch.")
    return lines


def cells(planner: Planner, plan: Mapping[str, Any]) -> dict[str, str | None]:
    def cell(name: str) -> str | None:
        if line := next((line for line in plan["builds"] if line["kind"] == name), None):
            return f"build {line['title'].split()[-1]}"
        if name in plan["install"]:
            return str(plan["install"][name]["version"])
        return f"{plan['keep'][name]} (kept)" if name in plan["keep"] else None

    need = plan["recipe"]["cuda"]
    return {
        "torch": cell("torch"),
        "torchvision": cell("torchvision"),
        "CUDA": need if need in ("bundled", "none") else plan["cuda"]["version"],
        "Why": planner.choice.reason if planner.choice and plan["from_entry"] else "it works already",
    }

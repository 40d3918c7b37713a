"""A plan in words: its row of the table, its notes and its warnings."""

from typing import NamedTuple

from ...module_utils._base.addresses import public_address
from ...module_utils._facts.detect import Facts
from ...module_utils._formats.distributions import PAIR, is_unnamed
from ...module_utils._model.gpu_packages import asked_by
from ...module_utils._steps.table import left_out
from .._catalog.rows import Row
from .._requirements.listing import Line
from .planner import Planned
from .system import system_cautions


def board_cells(facts: Facts) -> dict[str, str | None]:
    return {"Module": facts["module"] or facts["model"], "JetPack": facts["jetpack"], "L4T": facts["l4t"]}


def _warnings(planned: Planned) -> list[str]:
    plan, chosen, lines = planned.plan, planned.chosen, []
    for name, version in plan.pytorch.keep.items():
        if chosen.pair.is_swapped(name):
            lines.append(
                f"{name} was swapped for another build, {version}, which is kept. "
                "Set jetson_pytorch_version to go back to the planned one."
            )
    if plan.magma and not chosen.settings.build_torch:
        lines.append("torch will not use this MAGMA: that takes a torch compiled for it. Set jetson_pytorch_build too.")
    for name in set(chosen.venv.packages) - {*PAIR, *plan.pytorch.versions}:
        is_listed = any(line.kind == "extension" for line in plan.builds)
        follows = "built_for" in chosen.venv.state["packages"].get(name, {}) and not asked_by(name)
        is_stranded = (planned.is_new_torch and (follows or name == "torchaudio")) or chosen.pair.is_for_another_torch(
            name
        )
        if is_stranded and not is_listed and chosen.venv.packages[name].intact:
            place = "among your requirements" if asked_by(name) else "in jetson_pytorch_extensions"
            lines.append(f"{name} was compiled for another torch. List it {place}, or uninstall it.")
    for unit in chosen.knowledge.survey.unknown_units:
        lines.append(f"jetson_pytorch_restart names {unit}, which systemd does not have on this board.")
    return [*lines, *planned.cautions]


def _image_cautions(planned: Planned) -> list[str]:
    plan = planned.plan
    steps = [name for name in left_out(plan) if name != "swap" or plan.swap.size != 0 or plan.swap.disables_zram]
    lines = [f"This is an image, so these roles are left for a run on the board: {', '.join(steps)}."] if steps else []
    if plan.is_image and not plan.capability:
        lines.append(
            "Without jetson_soc, this image's chip is not known. So TORCH_CUDA_ARCH_LIST is left out, no wheel is "
            "checked for the GPU's code, and nothing can be compiled."
        )
    return lines


def _source_of(row: Row) -> str:
    source = row.wheel.file if row.wheel else row.source
    place = f"{'a wheel' if row.wheel else 'compiled once'} from {source.place}" if source else "JetPack's own"
    return f"{row.name} {row.version}: {place}{', untried' * row.is_untried}."


def package_lines(planned: Planned) -> list[str]:
    """Each package that is named, and each GPU package, with its source."""
    lines, provided = planned.chosen.lines, planned.plan.pytorch.provided

    def source(line: Line) -> str:
        if line in planned.met_by_jetpack or line.name in provided:
            return "JetPack's own" if line in planned.met_by_jetpack else "the GPU build"
        place = line.file.place if line.file else line.requirement.url
        return f"from {public_address(place)}" if place else "from the package index"

    by_source: dict[str, list[str]] = {}
    for line in (line for line in lines.for_pip if not line.is_constraint):
        title = "a package" if is_unnamed(line.name) else f"{line.name}{line.requirement.specifier}"
        by_source.setdefault(source(line), []).append(title)
    return [
        *map(_source_of, planned.gpu.rows),
        *(f"{', '.join(names)}: {place}." for place, names in by_source.items()),
        *(f"The image {image.name}." for image in (planned.plan.docker.images if planned.plan.docker else [])),
    ]


def _notes(planned: Planned) -> list[str]:
    plan, chosen, venv = planned.plan, planned.chosen, planned.chosen.venv
    lines = list(chosen.choice.notes) if chosen.choice and planned.from_entry else []
    lines += [*chosen.knowledge.survey.storage.notes, *chosen.listing.notes, *chosen.lines.notes]
    lines += [note for row in planned.gpu.rows for note in row.notes]
    if venv.needs_repair:
        lines.append(f"The environment in {venv.storage} has lost a part. A real run mends that first.")
    elif venv.is_unsettled:
        lines.append("An upgrade or a rollback was cut off. A real run mends that first, and then plans again.")
    if venv.move:
        lines.append(f"The environment's files move to {venv.move.to}. Its path and its packages stay the same.")
    for name, package in plan.pytorch.install.items():
        found = venv.packages.get(name)
        if chosen.pair.is_swapped(name):
            lines.append(f"{name} was changed since it was installed, and is put back.")
        elif found and package.is_built:
            lines.append(f"{name} {found.version} is replaced by one compiled for this torch and these settings.")
        elif found and name not in PAIR:
            lines.append(f"{name} {found.version} is replaced by the build for this board, {package.version}.")
        elif found:
            cause = (
                "you asked for a version"
                if chosen.pair.version_asked
                else "torch and torchvision must both be working CUDA builds"
            )
            lines.append(f"{name} {found.version} is replaced, because {cause}.")
    for file in planned.files:
        if not (file.sha256 or file.path or file.build):
            lines.append(f"No hash is published for {file.filename}. The first download's is recorded and enforced.")
    if any(name.startswith("python3") and name.endswith("-dev") for name in plan.build_apt):
        lines.append("A builder gets Python's headers from apt, which brings that Python to Ubuntu's latest patch.")
    return lines


def _cells(planned: Planned) -> dict[str, str | None]:
    plan, contents, choice = planned.plan, planned.plan.pytorch, planned.chosen.choice

    def cell(name: str) -> str | None:
        if line := next((line for line in plan.builds if line.kind == name), None):
            return f"build {line.title.split()[-1]}"
        if name in contents.install:
            return contents.install[name].version
        return f"{contents.keep[name]} (kept)" if name in contents.keep else None

    return {
        **{name: cell(name) for name in PAIR},
        "CUDA": contents.runtime.cuda if contents.runtime.cuda in ("bundled", "none") else plan.cuda.version,
        "Why": choice.reason if choice and planned.from_entry else "it works already",
    }


class Told(NamedTuple):
    cells: dict[str, str | None]
    notes: list[str]
    cautions: list[str]


def told(planned: Planned) -> Told:
    facts = planned.chosen.knowledge.facts
    cautions = [*facts["warnings"], *system_cautions(planned.chosen.settings, facts), *_image_cautions(planned)]
    if planned.refusal:
        return Told(board_cells(facts), [], cautions)
    return Told({**board_cells(facts), **_cells(planned)}, _notes(planned), [*cautions, *_warnings(planned)])

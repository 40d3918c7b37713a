"""The part of a plan that is left to pip: the application's own requirements, for one board."""

import shlex
from collections.abc import Sequence
from typing import NamedTuple

from packaging.requirements import Requirement

from ...module_utils._base.addresses import ON_THE_CONTROLLER
from ...module_utils._model.plan import Application, Plan
from .._catalog.files import File
from .._catalog.wheel_names import WheelName, mismatch
from .._requirements.listing import Line
from .choice import Chosen
from .gpu_packages import GpuPlan
from .science import plan_science


class ForPip(NamedTuple):
    plan: Plan
    files: list[File]
    cautions: list[str]
    problems: list[str]
    met_by_jetpack: list[Line]


def _address(file: File, chosen: Chosen) -> str:
    """It changes with the file's contents, and so the package is installed again."""
    return f"{ON_THE_CONTROLLER}{chosen.sha256_of(file)}/{file.filename.replace(' ', '%20')}"


def _text(line: Line, chosen: Chosen) -> str:
    if not line.file:
        return line.text
    name, _, marker = line.text.partition(";")
    return str(Requirement(f"{name} @ {_address(line.file, chosen)}{f' ; {marker}' if marker else ''}"))


def _links(chosen: Chosen) -> list[File]:
    def fits(file: File) -> bool:
        tags = WheelName.parse(file.filename).tags
        return not mismatch(tags, chosen.python, chosen.knowledge.survey.markers["platform_machine"])

    return [file for file in chosen.listing.links if not file.filename.endswith(".whl") or fits(file)]


def _once(lines: Sequence[Line], chosen: Chosen) -> list[str]:
    return list(dict.fromkeys(_text(line, chosen) for line in lines))


def plan_application(plan: Plan, chosen: Chosen, gpu: GpuPlan) -> ForPip:
    bounds = [line for row in gpu.rows for line in row.constraints]
    lines = [line for line in chosen.lines.for_pip if line.name not in gpu.provided]
    science = plan_science(lines, chosen.knowledge, [*plan.pytorch.runtime.constraints, *bounds], plan.options.tensorrt)
    lines, links = [line for line in lines if line not in science.met], _links(chosen)
    wanted, others = (
        [line for line in each if not line.is_constraint] for each in (lines, chosen.lines.for_other_boards)
    )
    others = [line for line in others if not line.file]
    files = list(dict.fromkeys([*(line.file for line in wanted if line.file), *links]))
    application = Application(
        constraints=[*bounds, *_once([line for line in lines if line.is_constraint], chosen)],
        no_deps=sorted({line.name for line in chosen.settings.no_deps.lines}),
        options=[
            *chosen.listing.options,
            *(f"--find-links {_address(file, chosen)}" for file in links),
        ],
        hashes={_text(line, chosen): list(line.hashes) for line in lines if line.hashes},
        build_options={_text(line, chosen): shlex.join(line.build_options) for line in wanted if line.build_options},
        yielding=_once([*science.yielding, *(line for line in others if line.is_from_file)], chosen),
        files=list(map(chosen.file_ref, files)),
        prunes=chosen.settings.prune,
        units=plan.application.units,
    )
    requirements = list(dict.fromkeys([*_once(wanted, chosen), *(["numpy"] if science.lifts_numpy else [])]))
    plan = plan._replace(requirements=requirements, for_other_boards=_once(others, chosen), application=application)
    return ForPip(plan, files, science.cautions, science.problems, science.met)

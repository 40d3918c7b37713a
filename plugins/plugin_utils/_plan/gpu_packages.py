"""Which build of each GPU package a board gets, whether a line or another package asks for it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from packaging.version import Version

from ...module_utils._base.errors import Refusal
from ...module_utils._base.versions import leading
from ...module_utils._formats.distributions import canonical, requirement_name
from ...module_utils._model.gpu_packages import GPU_PACKAGES, GpuPackage, asked_by
from .._catalog.entries import Entry, Wheel
from .._catalog.files import File
from .._catalog.requirements import applying
from .._catalog.rows import Row
from .._catalog.wheel_names import WheelName
from .._catalog.wishes import Torch, Wish, choose_row, rows_for
from .choice import Chosen
from .wanted_builds import plan_built

ANY_VERSION = "9999"  # For one that the map lacks: pip then gets far enough to show who needs it.


@dataclass
class GpuPlan:
    rows: list[Row] = field(default_factory=list)
    install: dict[str, Wheel] = field(default_factory=dict)
    keep: list[str] = field(default_factory=list)
    files: list[File] = field(default_factory=list)
    provided: dict[str, str] = field(default_factory=dict)
    displaced: list[str] = field(default_factory=list)
    reserved: dict[str, str] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    def cover(self, package: GpuPackage, name: str | None, version: str, wishes: Sequence[Wish]) -> None:
        """name is what gets installed, if anything. Its other names get a record, so that pip fetches none of them."""
        others, public = [each for each in package.names if each != name], Version(version).public
        asked = {package.name, *package.stands_for, *(wish.name for wish in wishes if not wish.is_constraint)}
        self.displaced += others
        self.reserved |= dict.fromkeys(others, public)
        self.provided |= {each: public for each in others if each in asked}


def _refuse_out_of_sight(row: Row, chosen: Chosen) -> None:
    survey, facts = chosen.knowledge.survey, chosen.knowledge.facts
    if chosen.python != leading(facts["python"]["version"] or "", 2) or not survey.venv.sees_system:
        raise Refusal(
            f"JetPack has {row.name} for /usr/bin/python3 alone, and {survey.venv.path} does not see that Python's "
            "packages. Use an environment that the collection makes from it, or one made with --system-site-packages."
        )


def _refuse_other_torch(wheel: Wheel, torch: str, chosen: Chosen) -> None:
    """Its pin is taken out as it is installed, so that it accepts a snapshot."""
    declared = chosen.knowledge.files.get(wheel.file.origin, {}).get("requires", [])
    for need in (each for each in applying(declared, chosen.knowledge.survey.markers) if each.name == "torch"):
        if any(each.operator == "==" and leading(each.version, 2) != leading(torch, 2) for each in need.specifier):
            raise Refusal(
                f"{wheel.file.filename} was built for torch{need.specifier}, and this board gets {torch}. "
                "Give its row a for_torch, or choose that torch with jetson_pytorch_version."
            )


def _add(row: Row, wishes: Sequence[Wish], chosen: Chosen, entry: Entry | None, plan: GpuPlan) -> None:
    if row.wheel and not row.for_torch:
        _refuse_other_torch(row.wheel, chosen.torch_version(entry), chosen)
    has_rival = any(name in row.package.names and name != row.name for name in chosen.venv.gpu_versions)
    if row.wheel and chosen.pair.is_in_place(row.wheel) and not has_rival:
        plan.keep.append(row.name)
    elif row.wheel:
        plan.install[row.name] = row.wheel
        plan.files.append(row.wheel.file)
    elif row.source:
        built = plan_built(
            chosen.builds, [chosen.builds.package(row, row.source, chosen.torch(entry))], chosen.knowledge.files
        )
        plan.install |= built.install
        plan.keep += built.keep
        plan.files += built.files
    else:
        _refuse_out_of_sight(row, chosen)
    plan.rows.append(row)
    plan.cover(row.package, None if row.kind == "jetpack" else row.name, row.version, wishes)


def _settle_unlisted(package: GpuPackage, chosen: Chosen, plan: GpuPlan) -> None:
    """A GPU build that is there, and not asked for. The CPU's must never be written over it."""
    present, named = chosen.venv.gpu_versions, {line.name for line in chosen.lines.for_pip if not line.is_constraint}
    for other in package.stands_for if package.name in present else []:
        if other in named and (other in present or package.name in chosen.venv.state["packages"]):
            plan.displaced.append(package.name)
        elif other not in present:
            plan.provided[other] = present[package.name].partition("+")[0]


def _users_own(chosen: Chosen, extensions: Sequence[str]) -> dict[str, tuple[str, str | None]]:
    """Those that have an address or a source of the user's: by the table's name, their own and any version."""
    sources = [canonical(each.name) for each in chosen.settings.extensions]
    named = {name: None for name in GPU_PACKAGES if any(f"{each}-".startswith(f"{name}-") for each in sources)}
    own: dict[str, str | None] = {**named, **dict.fromkeys(extensions)}
    for line in chosen.lines.for_pip:
        own[line.name] = str(WheelName.parse(line.wheel_name).version) if line.wheel_name else None
    return {package.name: (name, version) for name, version in own.items() if (package := asked_by(name))}


def plan_gpu_packages(
    chosen: Chosen, entry: Entry | None, cuda: str, extensions: Sequence[str], torchs_needs: Sequence[str]
) -> GpuPlan:
    plan, torch, own_rows = GpuPlan(), Torch(chosen.torch_version(entry), cuda), chosen.own_rows
    users, asked = _users_own(chosen, extensions), chosen.gpu_wishes
    for package in GPU_PACKAGES.values():
        if package.name in users:
            name, version = users[package.name]
            if version:
                plan.cover(package, name, version, asked.get(package.name, []))
        elif package.name in asked:
            try:
                row = choose_row(package, asked[package.name], chosen.board, torch, own_rows)
                _add(row, asked[package.name], chosen, entry, plan)
            except Refusal as refusal:
                plan.problems.append(str(refusal))
        elif package.name not in map(requirement_name, torchs_needs):
            version = next((row.version for row in rows_for(package, chosen.board, torch, own_rows)), ANY_VERSION)
            plan.reserved |= dict.fromkeys([package.name, *package.aliases], Version(version).base_version)
            _settle_unlisted(package, chosen, plan)
    return plan

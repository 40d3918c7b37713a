"""Sorts the lines for one board: what is left to pip, and what only says which of the map's builds will do."""

import itertools
import operator
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from packaging.specifiers import SpecifierSet

from ...module_utils._base.versions import leading
from ...module_utils._formats.distributions import PAIR, canonical
from ...module_utils._model.gpu_packages import asked_by, is_jetpacks_library, is_opencv
from .._catalog.requirements import Packages, applying, is_for_other_boards, is_met
from .._catalog.wheel_names import WheelName, mismatch
from .._catalog.wishes import Wish
from .listing import Line

# What "pip freeze" lists beside a PC's torch, and JetPack does not have.
_OF_A_PCS_TORCH = re.compile(r"nvidia-(nccl|cusparselt|nvshmem)(-cu\d+)?|cuda-toolkit")
# Their fourth number counts the index's builds of one release.
_BUILT_OFTEN = ("tensorrt", "opencv-")
_FOR_THE_RELEASE = {"!=": "", ">": ">={1}", "<": "<={1}"}
_NAME, _MOST_COMPARED = operator.attrgetter("name"), 20


def specifier_of(line: Line) -> SpecifierSet:
    """Without what names a PC's build, such as +cu121."""
    wheel = line.wheel_name
    given = f"=={WheelName.parse(wheel).version}" if wheel else str(line.requirement.specifier)
    given = re.sub(r"===(\d+(?:\.\d+)*(?:a\d+)?)(?=,|$)", r"==\1", re.sub(r"\+[\w.]+", "", given))
    if line.name.startswith(_BUILT_OFTEN):
        of_a_build = r"([<>=!~]=?)(\d+\.\d+\.\d+)\.(?:\d+|post\d+)[\w.]*"
        given = re.sub(of_a_build, lambda found: _FOR_THE_RELEASE.get(found[1], "{}{}").format(*found.groups()), given)
    return SpecifierSet(given)


def wish_of(line: Line) -> Wish:
    return Wish(line.name, specifier_of(line), str(line), line.is_constraint)


def _for_a_pcs_torch(lines: Sequence[Line]) -> list[Line]:
    """In a file that has its libraries, an exact triton is there for that torch too."""
    in_files = [line for line in lines if line.is_from_file]
    found = [line for line in lines if is_jetpacks_library(line.name)]
    found += [line for line in in_files if _OF_A_PCS_TORCH.fullmatch(line.name)]
    tritons = [line for line in in_files if line.name == "triton" and str(line.requirement.specifier).startswith("==")]
    return found + tritons * any(line.is_from_file for line in found)


def _contradictions(lines: Sequence[Line]) -> Iterator[str]:
    for line, other in itertools.permutations(lines, 2):
        exact = re.fullmatch(r"==([\d.]+)", str(line.requirement.specifier))
        if exact and not other.requirement.specifier.contains(exact[1], True) and "+" not in other.text:
            yield f"{line} and {other} rule each other out. Change one of them."
            return


@dataclass
class Sorted:
    for_pip: list[Line] = field(default_factory=list)
    for_other_boards: list[Line] = field(default_factory=list)
    wishes: list[Wish] = field(default_factory=list)  # On the pair and the GPU packages.
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)

    def on(self, *names: str) -> list[Wish]:
        return [wish for wish in self.wishes if wish.name in names]


def _sort(line: Line, python: str, machine: str, into: Sorted) -> None:
    misfit = mismatch(WheelName.parse(line.wheel_name).tags, python, machine) if line.wheel_name else None
    has_place = bool(line.file or line.requirement.url)
    is_users_build = has_place and (not misfit if line.wheel_name else not (line.is_from_file or line.file))
    if line.name in PAIR or (asked_by(line.name) and not is_users_build):
        into.wishes.append(wish_of(line))
        if has_place:
            way_out = "Give a Jetson build of your own in jetson_pytorch_wheels."
            into.cautions.append(f"{line} is not installed from there, but from the version map. {way_out}")
    elif misfit:
        way_out = f"Give one for the board, or end the line with: ; platform_machine != '{machine}'"
        into.problems.append(f"{line} {misfit}. {way_out}")
    else:
        into.for_pip.append(line)


def sort_lines(lines: Sequence[Line], markers: Mapping[str, str]) -> Sorted:
    found, python = Sorted(), leading(markers["python_version"], 2)
    left_out, of_a_pc = [], set(_for_a_pcs_torch(lines))
    for line in lines:
        if is_for_other_boards(line.text, markers):
            found.for_other_boards.append(line)
        elif line in of_a_pc:
            left_out.append(line.name)
        else:
            _sort(line, python, markers["platform_machine"], found)
    for _, on_one in itertools.groupby(sorted(found.for_pip, key=_NAME), _NAME):
        found.problems += _contradictions(list(on_one)[:_MOST_COMPARED])
    if left_out:
        found.notes.append(f"Left out, since they belong to a PC's torch: {', '.join(left_out)}.")
    return found


def needs_of(
    roots: Iterable[str], packages: Packages, markers: Mapping[str, str], skipped: Sequence[str]
) -> list[Wish]:
    """What these requirements ask of the GPU packages, however far down. skipped are those without dependencies."""
    wishes, seen = [], set[tuple[str, str]]()
    queue = [(each, "") for each in applying(roots, markers)]
    for requirement, parent in queue:
        name = canonical(requirement.name)
        if parent and (asked_by(name) or name == "onnxruntime"):
            where = f"{parent} {packages[parent]['version']}, which needs {requirement.name}{requirement.specifier}"
            wishes.append(wish_of(Line(str(requirement), ""))._replace(where=where))
        elif is_met(requirement, packages) and name not in (*skipped, *PAIR):
            for extra in sorted({"", *requirement.extras} - {extra for each, extra in seen if each == name}):
                seen.add((name, extra))
                queue += [(each, name) for each in applying(packages[name]["requires"], markers, extra)]
    return wishes


def to_verify(lines: Sequence[Line], chooses_torch: bool) -> list[str]:
    """What a board must have, in a form that its packages' names and versions can be held against."""
    found, of_a_pc = [], set(_for_a_pcs_torch(lines))
    for line in (line for line in lines if not (line.is_constraint or line in of_a_pc)):
        marker = f" ; {line.requirement.marker}" if line.requirement.marker else ""
        is_planned = line.name in PAIR or asked_by(line.name) or line.name == "onnxruntime"
        if line.name in PAIR and (line.name != "torch" or chooses_torch):
            continue  # A torchvision is that of its torch, whatever it is called.
        if is_planned or (line.is_from_file and is_opencv(line.name) and not line.requirement.url):
            exact = re.sub(r"==(\d+\.\d+\.\d+)(?![\w.])", r"==\1.*", str(specifier_of(line)))
            found.append(f"{line.name}{exact if line.name.startswith(_BUILT_OFTEN) else specifier_of(line)}{marker}")
        else:
            found.append(line.text)
    return found

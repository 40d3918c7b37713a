"""Whether a file's lines on numpy and OpenCV leave room for JetPack's cv2 and for the bound that keeps it working."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from packaging.specifiers import SpecifierSet

from ...module_utils._base.versions import leading, numbers
from ...module_utils._environment.guard import OPENCV_PACKAGES
from ...module_utils._environment.system_science import first_unfit_numpy
from ...module_utils._model.gpu_packages import is_opencv
from .._catalog.requirements import applying
from .._requirements.listing import Line
from .._requirements.sorting import wish_of
from .knowledge import Knowledge

_SERIES = [*(f"1.{minor}" for minor in range(19, 27)), *(f"2.{minor}" for minor in range(9))]
_NUMPYS = [*(f"{line}.{patch}" for line in _SERIES for patch in range(5)), "2.99"]
_WAY_OUT = "Loosen that line, or choose a newer torch with jetson_pytorch_version."


@dataclass
class Science:
    yielding: list[Line] = field(default_factory=list)  # They go to pip, and lift nothing.
    met: list[Line] = field(default_factory=list)  # By JetPack's cv2.
    lifts_numpy: bool = False
    cautions: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def _leave_room(lines: Sequence[Line], bound: SpecifierSet) -> bool:
    wanted = SpecifierSet(",".join(str(line.requirement.specifier) for line in lines)) & bound
    named = (each.version.rstrip(".*") for each in wanted)
    return any(wanted.contains(version) for version in [*_NUMPYS, *filter(re.compile(r"[\d.]+").fullmatch, named)])


def _usual_bound(knowledge: Knowledge, tensorrt: str | None) -> str | None:
    system = knowledge.survey.system_versions
    if tensorrt and numbers(tensorrt) < (8, 6):
        return "1.24"
    return first_unfit_numpy(system["numpy"]) if "numpy" in system else "2" if "cv2" in system else None


def _numpy(lines: list[Line], bounds: Sequence[str], usual: str | None, found: Science) -> None:
    where = "; ".join(map(str, lines))
    for firm in (each for each in applying(bounds, {}) if each.name == "numpy"):
        if not _leave_room(lines, firm.specifier):
            found.problems.append(f"{where}: this board's torch or GPU packages need {firm}. " + _WAY_OUT)
            return
    if usual is None or _leave_room(lines, SpecifierSet(f"<{usual}")):
        found.yielding += lines
        return
    found.lifts_numpy = True
    found.cautions.append(f"{where} rules out numpy<{usual}, which JetPack's own Python packages were built for.")


def plan_science(lines: Sequence[Line], knowledge: Knowledge, bounds: Sequence[str], tensorrt: str | None) -> Science:
    """bounds are those that nothing lifts."""
    found, venv, system = Science(), knowledge.survey.venv, knowledge.survey.system_versions
    is_ours = venv.state["owned"] or not venv.exists
    from_files = [line for line in lines if line.is_from_file]
    if on_numpy := [line for line in from_files if line.name == "numpy"]:
        _numpy(on_numpy, bounds, _usual_bound(knowledge, tensorrt) if is_ours else None, found)
    on_cv2 = [line for line in lines if is_opencv(line.name)]
    if not (is_ours and "cv2" in system and on_cv2) or any(not line.is_from_file for line in on_cv2):
        return found
    cv2, has_numpy_2 = leading(system["cv2"], 3), found.lifts_numpy and not _leave_room(on_numpy, SpecifierSet("<2"))
    is_plain = {line: line.name in OPENCV_PACKAGES and not (line.file or line.requirement.url) for line in on_cv2}
    against = [line for line in on_cv2 if not (is_plain[line] and wish_of(line).admits(cv2))]
    if against or has_numpy_2:
        found.cautions.append(
            f"{'; '.join(map(str, against or on_numpy))} rules out JetPack's OpenCV {cv2}. The index's is installed, "
            "which has no GStreamer, so CSI cameras will not open."
        )
    else:
        found.met = on_cv2
    return found

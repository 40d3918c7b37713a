"""Downloads the apt packages that any board of this kind could lack, whatever this one has. It installs nothing."""

import glob
import os
import re
from typing import Dict, List, Mapping, Sequence, Set

from .._base.addresses import without_secrets
from .._base.changes import write_atomically
from .._base.errors import Refusal, last_lines
from .._base.hashes import file_sha256
from .._base.typed import TypedDict
from .._formats.wheel_size import megabytes
from .._model.plan import AptWish
from .._system.filesystems import room_at
from . import rules
from .commands import run, run_fetching
from .lock import Patience
from .views import INSTALL, Apt, dpkg_rows, private_lists, refuse_without_room_for_lists, with_cuda_source

SPARE_BYTES = 200_000_000
_IDENTITY = ("Package", "Version", "Architecture", "Multi-Arch", "Provides")
_RELATIONS = ("Depends", "Pre-Depends", "Conflicts", "Breaks", "Replaces")
_KEPT_FIELDS = (*_IDENTITY, *_RELATIONS, "Essential", "Priority", "Installed-Size", "Size")
Control = Dict[str, str]


def _paragraph(control: Mapping[str, str], fields: Sequence[str]) -> str:
    return "".join(f"{field}: {control[field]}\n" for field in fields if control.get(field))


def _installed() -> List[Control]:
    fields = ("db:Status-Status", *_IDENTITY, "Depends", "Pre-Depends")
    return [dict(zip(fields, row)) for row in dpkg_rows(*fields) if row[0] == "installed"]


def in_lockstep(names: Set[str], installed: Sequence[Control]) -> Set[str]:
    """The installed packages that are tied to these by exact versions. An upgrade of one is an upgrade of all."""
    ties = [
        {
            control["Package"],
            *re.findall(r"([^\s,|:]+)(?::\w+)? \(= ", f"{control['Depends']}, {control['Pre-Depends']}"),
        }
        for control in installed
    ]
    found, count = set(names), -1
    while count != len(found):
        count = len(found)
        for tie in ties:
            found |= tie if tie & found else set()
    return found - names


def _controls(apt: Apt, wanted: Sequence[str]) -> Dict[str, Control]:
    shown = run("apt-cache", *apt.options, "show", "--no-all-versions", *wanted).output if wanted else ""
    paragraphs = [dict(re.findall(r"^([\w-]+): (.*)$", text, re.MULTILINE)) for text in shown.split("\n\n")]
    return {f"{each['Package']}={each['Version']}": each for each in paragraphs if "Filename" in each}


def _from_nothing(bare: Apt, names: Sequence[str]) -> List[rules.Operation]:
    # Nothing is unpacked, and apt finds no order in which to configure a system's very first packages.
    simulation = run("apt-get", *bare.options, "-oAPT::Immediate-Configure=false", "--simulate", *INSTALL, *names)
    if simulation.status:
        raise Refusal(f"apt cannot gather {', '.join(names)}:\n{last_lines(simulation.output, 8)}\n{bare.to_mend}")
    steps = rules.parse_simulation(simulation.output)
    rules.refuse_harmful(steps, names)
    return steps


def _choose(
    apt: Apt, status: str, names: Sequence[str], optional: Sequence[str], cautions: List[str]
) -> Dict[str, Control]:
    """apt is shown a board that has only what no source offers, and L4T: those can have come only with the flash."""
    installed, bare = _installed(), Apt(apt.patience, [*apt.options, f"-oDir::State::status={status}"])
    write_atomically(status, "")
    real = set(run("apt-cache", *bare.options, "pkgnames").output.split())
    wanted = [*bare.offered(names), *(name for name in optional if name in real)]
    absent, present = [name for name in names if name not in wanted], {control["Package"] for control in installed}
    if absent and (apt.update_errors or set(absent) - present):
        raise apt.lacking(absent)
    if absent:
        cautions.append(f"{apt.lacks} {', '.join(absent)}, so the bundle suits only boards that have that.")
    if apt.update_errors:
        cautions.append(f"The bundle lacks whatever only this apt source has: {apt.update_errors}")
    if not wanted:
        return {}

    real = {name for name in real if not name.startswith(rules.PROTECTED_PREFIX)}
    flashed = [_paragraph(control, _IDENTITY) for control in installed if control["Package"] not in real]
    write_atomically(status, "".join(f"{paragraph}Status: install ok installed\n\n" for paragraph in flashed))
    steps = [*_from_nothing(bare, wanted), *apt.simulate(wanted, [])[1]]
    exact = sorted({f"{step.package}={step.version}" for step in steps if step.verb != "configure"})
    tied = in_lockstep({step.package for step in steps}, installed) & real
    return {**_controls(bare, sorted(tied)), **_controls(bare, exact)}


def _download(apt: Apt, controls: Mapping[str, Control], folder: str) -> None:
    size, room = sum(int(control["Size"]) for control in controls.values()), room_at(folder)
    if size + SPARE_BYTES > room.free:
        raise Refusal(
            f"Too little space on {room.mount}: the bundle's apt packages pass through this board, and need "
            f"{megabytes(size + SPARE_BYTES)} where {megabytes(room.free)} is free. Free some, or ask another board."
        )
    done = run_fetching([*apt.options, "-oAcquire::Retries=3"], ["download", *controls], folder)
    if done.status:
        raise Refusal(f"apt could not download:\n{last_lines(without_secrets(done.output), 8)}\nRun again.")
    for control in controls.values():
        stem = f"{control['Package']}_{control['Version'].replace(':', '%3a')}_"
        (path,) = glob.glob(glob.escape(os.path.join(folder, stem)) + "*.deb")
        control["SHA256"] = file_sha256(path)
        os.chmod(path, 0o644)
        os.rename(path, os.path.join(folder, control["SHA256"]))


class BundledPackage(TypedDict):
    package: str
    sha256: str
    bytes: int
    control: str


def export_packages(wish: AptWish, held: Sequence[str], folder: str, cautions: List[str]) -> List[BundledPackage]:
    """Each package whose hash is not among those held is left in the folder, under that hash."""
    rules.check_names([*wish.names, *wish.optional])
    refuse_without_room_for_lists()
    with private_lists() as (lists, options):
        own = Apt(Patience(0), options)
        own.update()
        with with_cuda_source(own, wish) as apt:
            controls = _choose(apt, os.path.join(lists, "status"), wish.names, wish.optional, cautions)
            lacking = {key: control for key, control in controls.items() if control.get("SHA256") not in held}
            if lacking:
                _download(apt, lacking, folder)
    return [
        {
            "package": key,
            "sha256": each["SHA256"],
            "bytes": int(each["Size"]),
            "control": _paragraph(each, _KEPT_FIELDS),
        }
        for key, each in sorted(controls.items())
    ]

"""Whether a board holds what was asked for, and what we left on it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from packaging.requirements import Requirement
from packaging.version import InvalidVersion, Version

from ...module_utils._doctor.examination import Observations
from ...module_utils._doctor.holdings import AfterLogin, HeldWheel, Holdings
from ...module_utils._formats.distributions import PAIR, canonical
from ...module_utils._system.service import ServiceHealth
from .._catalog.requirements import Packages, applying, is_met
from .._catalog.resolve import is_version
from .findings import Finding

_RUN_AGAIN = "Run site.yml to put that right."
_MOST_NAMED = 10
CV2_WAY_OUT = (
    'JetPack\'s cv2 needs "numpy<2" in jetson_pytorch_packages. For a newer numpy, list opencv-python-headless '
    "there too, which has no GStreamer."
)


class PlannedWheel(NamedTuple):
    version: str
    sha256: str | None


@dataclass(frozen=True)
class Wishes:
    version: Version | None = None
    requirements: Sequence[str] = ()
    activate: bool | None = None
    planned: Mapping[str, PlannedWheel] = field(default_factory=dict)  # The wheels of this run's own plan.
    extensions: int = 0  # What each package is called is known only once it is built.
    python: str | None = None
    cuda: str | None = None


def _wheel(name: str, found: HeldWheel | None, planned: PlannedWheel | None) -> Finding:
    check = f"installed_{name}"
    if not (found and found["is_there"]):
        return Finding(check, "failed", f"{name} is missing from the environment. {_RUN_AGAIN}")
    title = f"{name} {found['version'] or ''}".strip()
    if not found["is_as_left"]:
        was = f"the {found['was']}" if found["was"] not in (None, found["version"]) else "the build"
        reason = f"{title} is not {was} that was installed: it was replaced, or its files have changed."
        return Finding(check, "failed", f"{reason} Run site.yml; with jetson_pytorch_version, that version comes back.")
    if planned and (
        planned.version != (found["version"] or found["was"]) or planned.sha256 not in (None, found["sha256"])
    ):
        return Finding(check, "failed", f"{title} is installed, and not this run's {planned.version}. {_RUN_AGAIN}")
    if found["was_swapped"]:
        return Finding(check, "warning", f"{title} took the place of the one that was installed, and was kept")
    return Finding(check, "passed", found["version"])


def _is_wanted(version: str | None, wanted: Version) -> bool:
    try:
        # A wheel's name and its metadata may spell the part after the + differently.
        return is_version(Version(version or ""), Version(wanted.public))
    except InvalidVersion:
        return False


def _version(found: str | None, wanted: Version) -> Finding:
    if _is_wanted(found, wanted):
        return Finding("torch_version", "passed", found)
    reason = f"jetson_pytorch_version is {wanted}, and the board has {f'torch {found}' if found else 'no torch'}."
    return Finding("torch_version", "failed", f"{reason} {_RUN_AGAIN}")


def _lacking_for_extras(requirement: Requirement, packages: Packages, markers: Mapping[str, str]) -> list[str]:
    declared = packages[canonical(requirement.name)]["requires"]
    needed = {canonical(each.name) for extra in requirement.extras for each in applying(declared, markers, extra)}
    return sorted(needed - set(packages))


def _listed(lines: Sequence[str], versions: Packages, found: Observations) -> Iterator[Finding]:
    problems: dict[str, str | None] = {}
    ways_out: dict[str, str] = {}
    held = found["holdings"]
    for requirement in applying(lines, found["markers"]):
        name = canonical(requirement.name)
        problems.setdefault(name, None)
        flaws = found["flaws"].get(name)
        if name not in versions:
            problems[name] = f"{name} is listed, and is not installed."
        elif flaws and flaws["is_damaged"]:
            problems[name] = f"{name} is listed, and has lost files."
        elif flaws and flaws["hidden_by"] and not is_met(requirement, versions):
            problems[name] = f"{name} {versions[name]['version']} in {flaws['hidden_by']} hides the environment's."
            ways_out[name] = "Remove that copy, or take its folder off PYTHONPATH."
        elif not is_met(requirement, versions):
            problems[name] = f"{name}{requirement.specifier} is listed, and {versions[name]['version']} is installed."
        elif lacking := _lacking_for_extras(requirement, versions, found["markers"]):
            problems[name] = (
                f"{name}[{','.join(sorted(requirement.extras))}] is listed, and lacks {', '.join(lacking)}."
            )
        elif requirement.url and held and held["addresses"].get(name) != requirement.url:
            problems[name] = f"The installed {name} is not the one from {requirement.url}."
    for name, problem in problems.items():
        reason = f"{problem} {ways_out.get(name, _RUN_AGAIN)}" if problem else versions[name]["version"]
        yield Finding(f"listed_{name}", "failed" if problem else "passed", reason)


def _login(login: AfterLogin, path: str, activate: bool | None) -> Finding:
    is_wanted = login["was_activated"] if activate is None else activate
    if is_wanted and not login["is_ours"]:
        reason = f"After a login, python3 is {login['python']}, and not the one in {path}."
        if not login["is_the_users_choice"]:
            return Finding("login", "failed", f"{reason} {_RUN_AGAIN}")
        way_out = "Take it off the PATH in your start-up files, or set jetson_pytorch_activate: false."
        return Finding("login", "failed" if activate is True else "warning", f"{reason} {way_out}")
    if activate is False and login["is_ours"] and login["was_activated"]:
        return Finding("login", "failed", f"jetson_pytorch_activate is false, and {path} is active. {_RUN_AGAIN}")
    if login["other_cuda"]:
        has, planned = login["other_cuda"]
        return Finding("login", "warning", f"After a login, CUDA_HOME is {has or 'not set'}, and not {planned}")
    return Finding("login", "passed", login["python"])


def _system_packages(held: Holdings) -> Iterator[Finding]:
    if not held["lost"]:
        return
    lines = [
        f"{name} imports in the system's Python, and not in {held['path']}: {error}"
        for name, error in held["lost"].items()
    ]
    way_out = "Run site.yml with the network. If that does not help, add it to jetson_pytorch_packages."
    way_out = CV2_WAY_OUT if "cv2" in held["lost"] else way_out
    yield Finding("system_packages", "warning" if held["skipped"] else "failed", "\n".join([*lines, way_out]))


def _environment(held: Holdings, wishes: Wishes, listed: Sequence[str]) -> Iterator[Finding]:
    if held["is_cut_off"]:
        yield Finding("last_change", "failed", f"A change was cut off before it was checked. {_RUN_AGAIN}")
    for name in dict.fromkeys([*held["wheels"], *wishes.planned]):
        yield _wheel(name, held["wheels"].get(name), wishes.planned.get(name))
    if (built := len(held["wheels"].keys() - set(PAIR))) < wishes.extensions:
        counts = f"jetson_pytorch_extensions names {wishes.extensions}, and the environment has {built}."
        yield Finding("extensions", "failed", f"{counts} {_RUN_AGAIN}")
    different = [
        f"{name} {was} {f'is now {now}' if now else 'is gone'}"
        for name, (was, now) in sorted(held["different"].items())
        if f"listed_{name}" not in listed
    ]
    reason = f"Of what was installed, {', '.join(different[:_MOST_NAMED])}" if different else None
    yield Finding("dependencies", "warning" if different else "passed", reason)
    guards = " and ".join(held["missing_guards"])
    reason = f"The guard is gone from {guards}, so pip may replace torch. {_RUN_AGAIN}" if guards else None
    yield Finding("guard", "warning" if guards else "passed", reason)
    if held["login"]:
        yield _login(held["login"], held["path"], wishes.activate)
    yield from _system_packages(held)


def _service(health: ServiceHealth) -> Finding:
    if health["has_failed"]:
        return Finding("service", "failed", f"{health['name']} has failed ({health['result']}):\n{health['journal']}")
    if health["state"] == "active":
        return Finding("service", "passed", f"{health['name']} is active")
    return Finding("service", "skipped", f"{health['name']} is {health['state']}, so only its Python was checked")


def _platform(found: Observations, wishes: Wishes, toolkits: Sequence[str]) -> Iterator[Finding]:
    python, wanted = found["markers"].get("python_version"), found["wanted_python"]
    if wishes.python and found["holdings"] and python != wanted:
        what = f"is Python {wanted}" if wanted else "does not start"
        reason = f"jetson_pytorch_python ({wishes.python}) {what}, and the environment runs {python}."
        yield Finding(
            "python_version", "failed", f"{reason} Correct it, or run site.yml with a new jetson_pytorch_venv."
        )
    if wishes.cuda and wishes.cuda not in toolkits:
        reason = f"jetson_cuda_version is {wishes.cuda}, and the board has {', '.join(toolkits) or 'no toolkit'}."
        yield Finding("cuda_version", "failed", f"{reason} {_RUN_AGAIN}")


def conformity(found: Observations, wishes: Wishes, toolkits: Sequence[str]) -> list[Finding]:
    held, findings = found["holdings"], list(_platform(found, wishes, toolkits))
    if wishes.version:
        torch = held["wheels"].get("torch") if held else None
        version = (torch["version"] if torch else None) or found["computed"]["torch"]["version"]
        findings.append(_version(version, wishes.version))
    if found["versions"] is not None:
        named = {canonical(each.name) for each in applying(wishes.requirements, found["markers"])}
        recorded = [
            str(each)
            for each in applying(held["requirements"] if held else [], found["markers"])
            if canonical(each.name) not in named
        ]
        findings += _listed([*wishes.requirements, *recorded], found["versions"], found)
    if held:
        findings += _environment(held, wishes, [each.name for each in findings if each.status == "failed"])
    return [*findings, *([_service(found["service"])] if found["service"] else [])]

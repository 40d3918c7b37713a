"""Whether a board holds what was asked for, and what we left on it."""

from typing import Callable, Dict, Iterator, List, Mapping, NamedTuple, Optional, Sequence

from .._environment.inventory import Described
from .._examination.examination import Observations
from .._examination.holdings import AfterLogin, HeldWheel, Holdings
from .._formats.distributions import PAIR, is_unnamed
from .._model.gpu_packages import asked_by
from .._model.system import SystemWishes
from .._system.service import ServiceHealth
from .findings import Finding
from .listed import Listed, Reader, read_listed

_RUN_AGAIN = "Run site.yml to put that right."
_MOST_NAMED = 10
CV2_WAY_OUT = (
    'JetPack\'s cv2 needs "numpy<2" in jetson_pytorch_packages. For a newer numpy, list opencv-python-headless '
    "there too, which has no GStreamer."
)


class PlannedWheel(NamedTuple):
    version: str
    sha256: Optional[str]


class WantedVersion(NamedTuple):
    text: str
    accepts: Callable[[str], bool]


class Wishes(NamedTuple):
    version: Optional[WantedVersion] = None
    requirements: Sequence[str] = ()
    activate: Optional[bool] = None
    planned: Mapping[str, PlannedWheel] = {}  # The wheels of this run's own plan.
    extensions: int = 0  # What each package is called is known only once it is built.
    python: Optional[str] = None
    cuda: Optional[str] = None
    read: Reader = read_listed
    system: SystemWishes = SystemWishes()


def _wheel(name: str, found: Optional[HeldWheel], planned: Optional[PlannedWheel]) -> Finding:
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


def _version(found: Optional[str], wanted: WantedVersion) -> Finding:
    if found and wanted.accepts(found):
        return Finding("torch_version", "passed", found)
    reason = f"jetson_pytorch_version is {wanted.text}, and the board has {f'torch {found}' if found else 'no torch'}."
    return Finding("torch_version", "failed", f"{reason} {_RUN_AGAIN}")


def _problem(listed: Listed, versions: Mapping[str, Described], found: Observations) -> Optional[str]:
    name, held, flaws = listed["name"], found["holdings"], found["flaws"].get(listed["name"])
    if name not in versions:
        return f"{name} is listed, and is not installed. {_RUN_AGAIN}"
    version = versions[name]["version"]
    if flaws and flaws["is_damaged"]:
        return f"{name} is listed, and has lost files. {_RUN_AGAIN}"
    if flaws and flaws["hidden_by"] and not listed["is_met"]:
        way_out = "Remove that copy, or take its folder off PYTHONPATH."
        return f"{name} {version} in {flaws['hidden_by']} hides the environment's. {way_out}"
    if not listed["is_met"]:
        return f"{name}{listed['specifier']} is listed, and {version} is installed. {_RUN_AGAIN}"
    if listed["lacking"]:
        return f"{name}[{','.join(listed['extras'])}] is listed, and lacks {', '.join(listed['lacking'])}. {_RUN_AGAIN}"
    if is_unnamed(name) and held and held["addresses"].get(name, "") is None:
        return f"{', '.join(versions[name]['requires'])} is not what your listed source built. {_RUN_AGAIN}"
    if listed["url"] and held and held["addresses"].get(name) != listed["url"]:
        return f"The installed {name} is not the one from {listed['url']}. {_RUN_AGAIN}"
    return None


def _listed(wishes: Wishes, versions: Dict[str, Described], found: Observations) -> Iterator[Finding]:
    """What the variables name, and the rest of what the last run was given."""
    recorded = found["holdings"]["requirements"] if found["holdings"] else []
    asked, earlier = (
        wishes.read(lines, versions, found["markers"]) if lines else [] for lines in (wishes.requirements, recorded)
    )
    if asked is None or earlier is None:
        yield Finding("listed", "warning", "The listed packages were not compared, since the environment's pip fails")
        return
    named = {each["name"] for each in asked}
    problems: Dict[str, Optional[str]] = {}
    for listed in [*asked, *(each for each in earlier if each["name"] not in named)]:
        problems[listed["name"]] = _problem(listed, versions, found) or problems.get(listed["name"])
    for name, problem in problems.items():
        yield Finding(f"listed_{name}", "failed" if problem else "passed", problem or versions[name]["version"])


def _login(login: AfterLogin, path: str, activate: Optional[bool]) -> Finding:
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
    built = sum(
        name not in PAIR and (wheel["is_built"] or not asked_by(name)) for name, wheel in held["wheels"].items()
    )
    if built < wishes.extensions:
        counts = f"jetson_pytorch_extensions names {wishes.extensions}, and the environment has {built}."
        yield Finding("extensions", "failed", f"{counts} {_RUN_AGAIN}")
    different = [
        f"{name} {was} {f'is now {now}' if now else 'is gone'}"
        for name, (was, now) in sorted(held["different"].items())
        if f"listed_{name}" not in listed
    ]
    reason = f"Of what was installed, {', '.join(different[:_MOST_NAMED])}" if different else None
    damaged = [name for name in held["damaged"] if f"listed_{name}" not in listed]
    if damaged:  # The system's older copy may be imported in its place, without any error.
        yield Finding("dependencies", "failed", f"Files of {', '.join(damaged[:_MOST_NAMED])} are lost. {_RUN_AGAIN}")
    else:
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


def conformity(found: Observations, wishes: Wishes, toolkits: Sequence[str]) -> List[Finding]:
    held, findings = found["holdings"], list(_platform(found, wishes, toolkits))
    if wishes.version:
        torch = held["wheels"].get("torch") if held else None
        version = (torch["version"] if torch else None) or found["computed"]["torch"]["version"]
        findings.append(_version(version, wishes.version))
    if found["versions"] is not None:
        findings += _listed(wishes, found["versions"], found)
    if held:
        findings += _environment(held, wishes, [each.name for each in findings if each.status == "failed"])
    return [*findings, *([_service(found["service"])] if found["service"] else [])]

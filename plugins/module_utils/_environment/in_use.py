"""The running programs that have one of our packages loaded."""

import contextlib
import os
import re
import shutil
from typing import Dict, List, Sequence

from .._base.changes import read_text
from .._base.errors import Refusal
from .._base.names import is_within
from .._formats.distributions import PAIR, recorded_files
from .venv import Environment, owner_of

_MOST_NAMED = 5


def _title(pid: str) -> str:
    """Without its options, which may hold secrets."""
    words = (read_text(f"/proc/{pid}/cmdline") or "").split("\0")
    script = [word for word in words[1:] if word.endswith(".py")][:1]
    units = re.findall(r"/system\.slice/(?:[^/\n]+\.slice/)*([^/\n]+\.service)", read_text(f"/proc/{pid}/cgroup") or "")
    name = " ".join(os.path.basename(word) for word in [words[0], *script])[:80]
    return f"{name} (pid {pid}{f', {units[-1]}' if units else ''})"


def _places(environment: Environment) -> Dict[str, List[str]]:
    """By package, where its libraries lie. An extension's may have any name."""
    present, tops = environment.distributions(), {name: {name} for name in PAIR}
    with environment.owner.acting():
        for name in set(environment.state["packages"]) & set(present) - set(PAIR):
            tops[name] = {path for path in recorded_files(present[name]) if path.endswith(".so")}
    paths = {name: [os.path.join(environment.site_packages, top) for top in each] for name, each in tops.items()}
    return {name: [os.path.realpath(path) for path in each if os.path.exists(path)] for name, each in paths.items()}


def _is_in(pid: str, units: Sequence[str]) -> bool:
    return not set(re.split(r"[/\n]", read_text(f"/proc/{pid}/cgroup") or "")).isdisjoint(units)


def programs_using(environment: Environment, spared_units: Sequence[str] = ()) -> Dict[str, List[str]]:
    """By package. Without root, only the caller's own programs can be seen."""
    patterns = {
        name: re.compile(rf" ({'|'.join(map(re.escape, places))})(/.*)?(?<! \(deleted\))$", re.MULTILINE)
        for name, places in _places(environment).items()
        if places
    }
    found: Dict[str, List[str]] = {name: [] for name in patterns}
    for pid in filter(str.isdigit, os.listdir("/proc") if patterns else []):
        with contextlib.suppress(OSError):
            maps = read_text(f"/proc/{pid}/maps") or ""
            for name in [
                name for name, pattern in patterns.items() if pattern.search(maps) and not _is_in(pid, spared_units)
            ]:
                found[name].append(_title(pid))
    return found


def _runs_from(pid: str, folder: str) -> bool:
    """An environment's Python is a link to the system's, so the process itself does not show it."""
    words = (read_text(f"/proc/{pid}/cmdline") or "").split("\0")
    variables = dict(entry.partition("=")[::2] for entry in (read_text(f"/proc/{pid}/environ") or "").split("\0"))
    program = words[0] if "/" in words[0] else shutil.which(words[0], path=variables.get("PATH", ""))
    places = [os.path.dirname(program)] if program else []
    if os.path.basename(os.readlink(f"/proc/{pid}/exe")).startswith("python"):
        places += filter(None, variables.get("PYTHONPATH", "").split(":"))
    starts = filter(None, (os.readlink(f"/proc/{pid}/cwd"), variables.get("PWD")))  # It may have moved on since.
    real = (os.path.realpath(os.path.join(start, place)) for start in starts for place in places)
    return any(is_within(each, folder) for each in real) or f" {folder}/" in (read_text(f"/proc/{pid}/maps") or "")


def programs_in(folder: str) -> List[str]:
    """Every other program that was started from an environment, or has loaded anything of it."""
    found, real = [], os.path.realpath(folder)
    for pid in set(filter(str.isdigit, os.listdir("/proc"))) - {str(os.getpid())}:
        with contextlib.suppress(OSError):
            try:
                is_user = _runs_from(pid, real)
            except PermissionError:  # Without CAP_SYS_PTRACE, not even root may look into another user's process.
                with owner_of(f"/proc/{pid}").acting():
                    is_user = _runs_from(pid, real)
            found += [_title(pid)] * is_user
    return sorted(found)


def refuse_in_use(replaced: Sequence[str], in_use: Dict[str, List[str]]) -> None:
    for name in (name for name in replaced if in_use.get(name)):
        more = f" and {len(in_use[name]) - _MOST_NAMED} more" if in_use[name][_MOST_NAMED:] else ""
        raise Refusal(
            f"{name} would be replaced, but it is loaded by {', '.join(in_use[name][:_MOST_NAMED])}{more}, which could "
            "then crash. Stop that and run again, name its unit in jetson_pytorch_restart, or set "
            "jetson_pytorch_replace_in_use: true and restart it afterwards."
        )

"""The Docker daemon: asking it, and stopping and starting it."""

import contextlib
import glob
import json
import os
import re
import time
from typing import Callable, List, NamedTuple, Optional, Set

from .._base.changes import read_text
from .._base.errors import Refusal, last_lines
from .._base.root import Root
from .._facts.docker import Config, daemon_pid
from .._process.child import Finished, run_command
from .._process.tools import require_tool, run_tool, try_tool
from .._system.units import Unit

SERVICE, SOCKET_UNIT, CONTAINERD = Unit("docker.service"), Unit("docker.socket"), Unit("containerd.service")
SOCKET, GROUP = "/var/run/docker.sock", "docker"
_PATIENCE_SECONDS, _RELOAD_SECONDS = 120, 15


class Info(NamedTuple):
    version: str
    root: str
    driver: str
    uses_containerd_store: bool
    default_runtime: str
    runtime_paths: List[str]  # Of the default one. Docker 25 and later may not tell.
    skips_raw_table: bool
    uses_apparmor: bool


def client() -> List[str]:
    """For this board's daemon alone, and with no plugin or context of a user's."""
    return [require_tool("docker"), "--config=/nonexistent", f"--host=unix://{SOCKET}"]


def try_docker(*arguments: str, seconds: float = _PATIENCE_SECONDS) -> Finished:
    return run_command(["timeout", f"{seconds:g}", *client(), *arguments], DOCKER_CONTEXT="", DOCKER_TLS_VERIFY="")


def docker(*arguments: str) -> str:
    done = try_docker(*arguments)
    if done.status:
        said = last_lines(done.output, 5) or f"no answer in {_PATIENCE_SECONDS} seconds"
        raise Refusal(f"docker {arguments[0]} failed: {said}\nSee 'sudo journalctl -u docker', and run again.")
    return done.output


def may_ask() -> bool:
    """Asking a daemon that is stopped would start it."""
    return SERVICE.is_active() and os.access(SOCKET, os.W_OK)


def info() -> Optional[Info]:
    for line in docker("info", "--format={{json .}}").splitlines() if may_ask() else []:
        with contextlib.suppress(ValueError):
            found = json.loads(line)
            if not found.get("ServerVersion"):
                raise Refusal(f"Docker does not answer: {found.get('ServerErrors')}. Restart it, and run again.")
            runtime = (found.get("Runtimes") or {}).get(found["DefaultRuntime"], {})
            return Info(
                version=found["ServerVersion"],
                root=os.path.realpath(found["DockerRootDir"]),
                driver=found["Driver"],
                uses_containerd_store="io.containerd.snapshotter" in str(found.get("DriverStatus")),
                default_runtime=found["DefaultRuntime"],
                runtime_paths=list(filter(None, [runtime.get("path")])),
                skips_raw_table="DOCKER_INSECURE_NO_IPTABLES_RAW" in str(found.get("Warnings")),
                uses_apparmor="apparmor" in str(found.get("SecurityOptions")),
            )
    return None


def flags() -> Set[str]:
    """The options on the daemon's command line. It does not start with one of them in its file too."""
    pid = daemon_pid(Root())
    line = Root().text(f"/proc/{pid}/cmdline").replace("\0", " ") if pid else ""
    return set(re.findall(r" (--?[a-z-]+)", f"{line} {SERVICE.property('ExecStart')}"))


def running_containers() -> List[str]:
    return sorted(docker("ps", "--format={{.Names}}").split()) if may_ask() else []


def _containers(root: str, is_meant: Callable[[Config, Config], bool]) -> List[str]:
    """By the daemon's own records, which are there even while it is stopped."""
    names = []
    for folder in glob.glob(f"{glob.escape(root)}/containers/*"):
        with contextlib.suppress(ValueError, LookupError, TypeError):
            host, own = (json.loads(read_text(f"{folder}/{name}.json") or "") for name in ("hostconfig", "config.v2"))
            if is_meant(host, own):
                names.append(own["Name"].lstrip("/"))
    return sorted(names)


def starting_with_docker(root: str) -> List[str]:
    def starts(host: Config, own: Config) -> bool:
        policy = host["RestartPolicy"]["Name"]
        return bool(policy == "always" or (policy == "unless-stopped" and not own["HasBeenManuallyStopped"]))

    return _containers(root, starts)


def made_for(runtime: str, root: str) -> List[str]:
    return _containers(root, lambda host, _: bool(host["Runtime"] == runtime))


def belongings() -> Set[str]:
    listings = {"image": ("--all", "--no-trunc"), "container": ("--all", "--no-trunc"), "volume": ()}
    return {f"{kind} {name}" for kind, more in listings.items() for name in docker(kind, "ls", "-q", *more).split()}


def stop(with_containerd: bool) -> None:
    """With its socket, through which any client would start it again."""
    units = [SOCKET_UNIT, SERVICE, *([CONTAINERD] if with_containerd else [])]
    run_tool("systemctl", "stop", *(unit.name for unit in units if unit.exists()))


def try_starting() -> bool:
    for unit in (CONTAINERD, SOCKET_UNIT):
        if unit.has_failed():
            unit.try_starting()
    return SERVICE.try_starting()


def try_reloading() -> bool:
    return try_tool("systemctl", "reload", SERVICE.name).status == 0


def comes_to(is_right: Callable[[Optional[Info]], bool]) -> bool:
    """A reload is only a signal."""
    deadline = time.monotonic() + _RELOAD_SECONDS
    while not is_right(info()):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.3)
    return True


def start() -> None:
    if not try_starting():
        raise Refusal(f"Docker does not start:\n{SERVICE.last_words()}\nPut that right and run again.")

"""Docker's state, as far as anyone can read it from files."""

import json
import re
from typing import Any, Dict, List, Optional, Tuple, Union

from .._base.root import MAX_TEXT_BYTES, Root
from .._base.typed import TypedDict
from .._base.versions import leading

DAEMON_FILE = "/etc/docker/daemon.json"
PID_FILE = "/run/docker.pid"
USUAL_ROOT = "/var/lib/docker"
RUNTIME, RUNTIME_PROGRAM = "nvidia", "nvidia-container-runtime"
ENGINES = ("docker.io", "docker-ce", "docker-ee", "moby-engine")
_PROGRAM_FOLDERS = ("/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin")

Config = Dict[str, Any]


class DockerFacts(TypedDict):
    is_installed: bool
    package: Optional[str]
    version: Optional[str]
    is_running: bool
    has_toolkit: bool
    default_runtime: Optional[str]
    data_root: Optional[str]
    problem: Optional[str]


def _each_key_once(pairs: List[Tuple[str, Any]]) -> Config:
    found: Config = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"it has the key {key[:80]!r} twice")
        found[key] = value
    return found


def _no_constant(word: str) -> None:
    raise ValueError(f"{word} is not JSON")


def parse_config(data: Union[str, bytes]) -> Config:
    """A ValueError says what is wrong, and quotes no value: a proxy's password may be among them."""
    if len(data) >= MAX_TEXT_BYTES:
        raise ValueError(f"it is larger than the limit of {MAX_TEXT_BYTES:,} bytes")
    try:
        config = json.loads(data, object_pairs_hook=_each_key_once, parse_constant=_no_constant)
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            return {}
        raise ValueError(f"line {error.lineno}, column {error.colno}: {error.msg}") from None
    except (UnicodeError, RecursionError):
        raise ValueError("it is not JSON text") from None
    if not isinstance(config, dict):
        raise ValueError("it is not an object in { }")
    runtimes = config.get("runtimes") or {}
    if not (isinstance(runtimes, dict) and all(isinstance(each, dict) for each in runtimes.values())):
        raise ValueError('"runtimes" is not an object of objects')
    texts = {key: config.get(key) for key in ("data-root", "graph", "default-runtime")}
    for key, value in {**texts, "path": runtimes.get(RUNTIME, {}).get("path")}.items():
        if not isinstance(value or "", str):
            raise ValueError(f'"{key}" is not text')
    return config


def named_root(config: Config) -> Optional[str]:
    return config.get("data-root") or config.get("graph") or None


def runtime_path(config: Config) -> Optional[str]:
    return (config.get("runtimes") or {}).get(RUNTIME, {}).get("path") or None


def has_program(root: Root, name: str) -> bool:
    """As a service would find it."""
    return any(map(root.is_file, [name] if "/" in name else [f"{folder}/{name}" for folder in _PROGRAM_FOLDERS]))


def daemon_pid(root: Root) -> Optional[str]:
    pid = root.text(PID_FILE, 32).strip()
    return pid if re.fullmatch(r"[0-9]+", pid) and root.text(f"/proc/{pid}/comm", 32).strip() == "dockerd" else None


def docker_facts(root: Root, packages: Dict[str, str]) -> DockerFacts:
    package = next((name for name in ENGINES if name in packages), None)
    is_installed, problem = bool(package) or has_program(root, "dockerd"), None
    try:
        config = parse_config(root.text(DAEMON_FILE))
    except ValueError as error:
        config, problem = {}, f"{DAEMON_FILE} is damaged: {error}"
    is_known = is_installed and not (problem or root.is_closed(DAEMON_FILE))
    return {
        "is_installed": is_installed,
        "package": package,
        "version": leading(packages[package], 3) if package else None,
        "is_running": daemon_pid(root) is not None,
        "has_toolkit": has_program(root, RUNTIME_PROGRAM),
        "default_runtime": (config.get("default-runtime") or "runc") if is_known else None,
        "data_root": (named_root(config) or USUAL_ROOT) if is_known else None,
        "problem": problem,
    }


def docker_text(docker: DockerFacts) -> Optional[str]:
    if not docker["is_installed"]:
        return None
    state = f"{docker['version'] or 'of an unknown version'}, {'running' if docker['is_running'] else 'stopped'}"
    settings = f"runtime {docker['default_runtime']}, data in {docker['data_root']}"
    return f"{state}; {docker['problem'] or (settings if docker['data_root'] else 'only root can read its settings')}"

"""daemon.json and containerd's config.toml. Both are the owner's, and only our keys in them change."""

import json
import os
import re
from typing import Optional

from .._base.changes import Changes, read_text
from .._base.errors import Refusal
from .._base.root import MAX_TEXT_BYTES, Root
from .._facts.docker import DAEMON_FILE, RUNTIME, RUNTIME_PROGRAM, Config, has_program, parse_config, runtime_path

CONTAINERD_FILE = "/etc/containerd/config.toml"
USUAL_STORE = "/var/lib/containerd"
_ROOT_LINE = re.compile(r"""^[ \t]*root[ \t]*=[ \t]*(?:"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)').*\n?""", re.MULTILINE)


def read_config() -> Config:
    try:
        return parse_config(Root().data(DAEMON_FILE, MAX_TEXT_BYTES))
    except ValueError as error:
        raise Refusal(f"{DAEMON_FILE} is damaged: {error}. Correct it, and run again.") from None


def config_text(config: Config) -> str:
    return json.dumps(config, indent=4, ensure_ascii=False) + "\n"


def with_runtime(config: Config) -> Config:
    """An entry of the owner's stays, unless its program is gone."""
    runtimes, path = config.get("runtimes") or {}, runtime_path(config)
    is_sound = path in (RUNTIME_PROGRAM, f"/usr/bin/{RUNTIME_PROGRAM}") or has_program(Root(), path or "/")
    entry = {**runtimes.get(RUNTIME, {}), "path": path if is_sound else RUNTIME_PROGRAM}
    return {**config, "runtimes": {**runtimes, RUNTIME: entry}, "default-runtime": RUNTIME}


def with_root(config: Config, folder: str) -> Config:
    return {**{key: value for key, value in config.items() if key != "graph"}, "data-root": folder}


def write_config(old: Config, new: Config, changes: Changes, text: Optional[str] = None) -> bool:
    """Returns whether the file changes. Docker 20.10 does not start on one that was saved with a byte-order mark."""
    if old == new and re.match(r'\s*{\s*"', read_text(DAEMON_FILE) or ""):
        return False
    before, after = (
        config_text({key: each[key] for key in each if old.get(key) != new.get(key)}) for each in (old, new)
    )
    changes.put(DAEMON_FILE, text or config_text(new), before, after)
    return True


def _top_of(toml: str) -> str:
    return re.split(r"^[ \t]*\[", toml, maxsplit=1, flags=re.MULTILINE)[0]


def named_store() -> Optional[str]:
    line = _ROOT_LINE.search(_top_of(read_text(CONTAINERD_FILE) or ""))
    return (line.group(2) or re.sub(r"\\(.)", r"\1", line.group(1) or "")) if line else None


def store_folder() -> str:
    return os.path.realpath(named_store() or USUAL_STORE)


def with_store(toml: Optional[str], folder: str) -> str:
    text = "version = 2\n" if toml is None else toml
    top = _top_of(text)
    return f"root = {json.dumps(folder, ensure_ascii=False)}\n{_ROOT_LINE.sub('', top)}{text[len(top) :]}"

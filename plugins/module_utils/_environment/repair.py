"""Puts back the parts of an environment that no package owns: its link, interpreter, settings and scripts."""

import os
import re
import tempfile
from typing import List

from .._base.changes import ABSENT, Changes, read_text, write_atomically
from .._base.guarded_paths import make_link
from .venv import ACTIVATION_SCRIPTS, Environment, make_venv, pointed_at

_SEES_THE_SYSTEM = re.compile(r"^include-system-site-packages *= *true *$", re.MULTILINE | re.IGNORECASE)


def broken_parts(folder: str) -> List[str]:
    """For an environment that we made."""
    parts = ["bin/python", "bin/python3", *ACTIVATION_SCRIPTS]
    paths = {part: os.path.join(folder, part) for part in parts}
    broken = [part for part, path in paths.items() if not (os.path.exists(path) and os.path.getsize(path))]
    settings = read_text(os.path.join(folder, "pyvenv.cfg")) or ""
    return broken if _SEES_THE_SYSTEM.search(settings) and "home" in settings else [*broken, "pyvenv.cfg"]


def repair(environment: Environment, storage: str, base_python: str, changes: Changes) -> None:
    path, owner = environment.path, environment.owner
    with owner.acting():
        broken = broken_parts(storage) if environment.state["owned"] else []
    if broken and changes.begin(
        f"put back {', '.join(broken)} in {path}", f"{', '.join(broken)} in {path}", "whole", "lost"
    ):
        with owner.acting(), tempfile.TemporaryDirectory() as parent:
            model = os.path.join(parent, os.path.basename(path))
            make_venv(base_python, model, owner)
            os.makedirs(os.path.join(storage, "bin"), exist_ok=True)
            for part in broken:
                target = os.path.join(storage, part)
                if os.path.lexists(target):
                    os.unlink(target)
                if part.startswith("bin/python"):
                    os.symlink(base_python, target)
                else:
                    write_atomically(target, pointed_at(read_text(os.path.join(model, part)) or "", model, path))
    if not os.path.lexists(path) and changes.begin(f"point {path} at {storage} again", path, storage, ABSENT):
        make_link(storage, path)

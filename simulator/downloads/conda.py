"""Programs from conda-forge, installed into build/ the first time that they are asked for."""

import fcntl
import hashlib

from simulator import BUILD, PROJECT, run

TOOLS = BUILD / "venv/tools/bin"


def installed(name, conda, pypi=(), then=()):
    """then is a program in the new folder, with its arguments, that completes the install."""
    folder = BUILD.resolve() / name
    ready = folder / f".ready-{hashlib.sha256(repr((conda, list(pypi))).encode()).hexdigest()[:12]}"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not ready.exists():
            run(TOOLS / "python", PROJECT / "simulator/downloads/pythons.py", ",".join(conda), folder)
            if pypi:
                run(TOOLS / "uv", "pip", "install", "--quiet", "--python", folder / "bin/python3", *pypi)
            if then:
                run(folder / then[0], *then[1:], env={})
            ready.touch()
    return folder

"""A private interpreter for simulated boards: conda-forge's Python, laid out as python-build-standalone is."""

import fcntl
import re
import tarfile

from simulator import BUILD
from simulator.downloads.conda import installed
from simulator.stand_ins.wheels import sha256

ARCHIVE = BUILD / "interpreter/python-3.12-x86_64.tar.gz"
# Leaving out what no module needs keeps it near the size of the real one.
NEEDED = re.compile(
    r"python(/bin(/python3[.\d]*)?|/lib(/python3\.12(/.*)?|/lib(?!python|tcl|tk|stdc)[^/]*\.so[.\d]*)?)?"
)
UNUSED = re.compile(r"/(__pycache__|idlelib|ensurepip|config-3[^/]*)$")


def _wanted(member):
    return member if NEEDED.fullmatch(member.name) and not UNUSED.search(member.name) else None


def private_python():
    """A value for jetson_bootstrap_python."""
    folder = installed("interpreter/3.12", ["python ==3.12.12"])
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not ARCHIVE.exists():
            with tarfile.open(f"{ARCHIVE}.part", "w:gz", compresslevel=1) as archive:
                archive.add(folder, "python", filter=_wanted)
            ARCHIVE.with_name(f"{ARCHIVE.name}.part").rename(ARCHIVE)
    return {"url": ARCHIVE.resolve().as_uri(), "sha256": sha256(ARCHIVE)}

"""Lets this machine run arm64 programs for a while."""

from contextlib import contextmanager
from pathlib import Path

from simulator import run

BINFMT = Path("/proc/sys/fs/binfmt_misc")
NAME = "edgeml-jetson-aarch64"


@contextmanager
def arm64():
    mounted_here = not (BINFMT / "register").exists()
    if mounted_here:
        run("mount", "-t", "binfmt_misc", "binfmt_misc", BINFMT)
    _, _, *rule, flags = Path("/usr/lib/binfmt.d/qemu-aarch64.conf").read_text().strip().split(":")
    if not (BINFMT / NAME).exists():
        # Debian's own rule lacks C, without which sudo gains no rights.
        (BINFMT / "register").write_text(":".join(["", NAME, *rule, flags + "C"]))
    try:
        yield
    finally:
        (BINFMT / NAME).write_text("-1")
        if mounted_here:
            run("umount", BINFMT)

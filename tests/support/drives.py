"""A temporary folder laid out like a board whose user owns the drive, beside a folder of root's."""

import contextlib
import os
import pwd
import shutil
import tempfile
from pathlib import Path

from simulator import run, write_tree

# Accounts that every Debian and Ubuntu has.
USER, LOGIN = "nobody", "daemon"


def give(path, user=USER):
    run("chown", "-hR", f"{user}:", path)
    return path


def owner(path):
    return pwd.getpwuid(os.lstat(path).st_uid).pw_name


def listing(folder):
    return sorted(
        run(
            "find", folder, "-printf", "%P %u %m %l\n", "-type", "f", "-exec", "sha256sum", "{}", "+"
        ).stdout.splitlines()
    )


class Layout:
    def __init__(self, top):
        self.top = top
        self.drive, self.data = top / "drive", top / "drive/jetson"
        self.data.mkdir(parents=True)
        give(self.drive)
        # Whichever of our folders is a link to it, root finds something there to hand over or to delete.
        names = ("file", "pytorch/pyvenv.cfg", "pytorch/scratch/file", "scratch/file", "status.json", "a-1/status.json")
        self.roots = write_tree(top / "roots", dict.fromkeys(names, "root's"))
        self._before = listing(self.roots)

    def assert_unharmed(self):
        assert listing(self.roots) == self._before

    def link(self, name, target, maker=USER):
        path = self.data / name
        if not path.parent.exists():
            path.parent.mkdir(parents=True)
            give(self.data)
        with contextlib.suppress(FileNotFoundError):
            path.rmdir()
        path.symlink_to(target)
        return give(path, maker)


@contextlib.contextmanager
def laid_out():
    top = Path(tempfile.mkdtemp(dir="/var/tmp", prefix="edgeml-jetson-test-"))
    try:
        top.chmod(0o755)
        yield Layout(top)
    finally:
        shutil.rmtree(top)

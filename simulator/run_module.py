"""Runs on a simulated board: a module by its name, killed at the nth thing that it does once it changes anything.

With n below zero it only counts them.
"""

import atexit
import fcntl
import importlib
import os
import signal
import subprocess
import sys
from pathlib import Path

PLUGINS = "ansible_collections.edgeml.jetson.plugins"


def cut_at(count):
    changes = importlib.import_module(PLUGINS + ".module_utils._base.changes").Changes
    made, start, first = [], changes.__init__, count
    atexit.register(lambda: Path("/run/things-done").write_text(str(first - count)))

    def remember(self, check_mode):
        start(self, check_mode)
        self.made = made

    def counted(action):
        def call(*arguments, **options):
            nonlocal count
            # Of the thousands of files in a tree that is being removed, one stands for all.
            count -= bool(made) and (options.get("dir_fd") is None or arguments[0] == "pyvenv.cfg")
            if count == 0:
                os.kill(os.getpid(), signal.SIGKILL)
            return action(*arguments, **options)

        return call

    changes.__init__ = remember
    for name in ("pwrite", "posix_fallocate", "replace", "rename", "unlink", "symlink", "sync"):
        setattr(os, name, counted(getattr(os, name)))
    fcntl.ioctl, subprocess.Popen = counted(fcntl.ioctl), counted(subprocess.Popen)


if __name__ == "__main__":
    count, module = int(sys.argv.pop()), importlib.import_module(PLUGINS + ".modules." + sys.argv.pop())
    if count:
        cut_at(count)
    module.main()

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
# Commands that change nothing, and that are repeated for as long as a service takes to answer.
QUESTIONS = {"show", "info"}


ONE_FOR_ALL = ("pyvenv.cfg", "RECORD", "state.json")


def cut_at(count):
    changes = importlib.import_module(PLUGINS + ".module_utils._base.changes").Changes
    made, start, first = [], changes.__init__, count
    atexit.register(lambda: Path("/run/things-done").write_text(str(first - count)))

    def remember(self, check_mode):
        start(self, check_mode)
        made.append(self.made if not check_mode else [])

    def counted(action):
        def call(*arguments, **options):
            nonlocal count
            # Of the thousands of files in a tree that is being removed, a few stand for all.
            is_one_of_many = options.get("dir_fd") is not None and arguments[0] not in ONE_FOR_ALL
            is_a_question = any(isinstance(each, list) and QUESTIONS.intersection(each) for each in arguments)
            count -= any(made) and not (is_one_of_many or is_a_question)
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

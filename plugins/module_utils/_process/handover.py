"""Gives a tree to a user, by descriptors: whoever owns part of it can rename things while this runs."""

import collections
import contextlib
import os
import stat
from typing import DefaultDict, Sequence, Set, Tuple

from .._base.guarded_paths import LOOK_ONLY, by_descriptor


class Handover:
    def __init__(self, uid: int, gid: int, groups: Sequence[int], top: os.stat_result) -> None:
        self.uid, self.gid, self.groups, self.top = uid, gid, groups, top
        # A restore point gives files a second name inside the tree. A rename changes the time, and so counts anew.
        self._names: DefaultDict[Tuple[int, int], Set[Tuple[int, str]]] = collections.defaultdict(set)

    def _may_have(self, status: os.stat_result) -> bool:
        """All of the former owner's, and otherwise only what is no secret: a swap file can be renamed into the tree."""
        if self.uid in (0, status.st_uid) or 0 != status.st_uid == self.top.st_uid:
            return True
        needed = 0o5 if stat.S_ISDIR(status.st_mode) else 0o4
        return status.st_mode >> (3 if status.st_gid in self.groups else 0) & needed == needed

    def _give_entry(self, held: str, place: Tuple[int, str]) -> None:
        status = os.stat(held)
        if not self._may_have(status):
            return
        if stat.S_ISDIR(status.st_mode):
            if status.st_dev == self.top.st_dev:  # What is mounted here is not part of it.
                self.give_tree(held)
        elif status.st_uid != self.uid and (stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode)):
            names = self._names[status.st_ino, status.st_ctime_ns]
            names.add(place)
            if len(names) == status.st_nlink:
                os.chown(held, self.uid, self.gid)

    def give_tree(self, held: str) -> None:
        """The top comes last, so that a handover which was cut off is still seen to be due."""
        folder = os.stat(held)
        for name in os.listdir(held):
            with contextlib.suppress(FileNotFoundError):
                descriptor = os.open(os.path.join(held, name), LOOK_ONLY)
                try:
                    self._give_entry(by_descriptor(descriptor), (folder.st_ino, name))
                finally:
                    os.close(descriptor)
        if folder.st_uid != self.uid:
            os.chown(held, self.uid, self.gid)

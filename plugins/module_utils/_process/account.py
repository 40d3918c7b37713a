"""Acting as an ordinary user from a module that runs as root.

Ansible's become_user would need acl on the board, and would miss groups that were added a moment ago.
"""

import contextlib
import grp
import os
import pwd
from typing import Dict, Iterator, List

from .._base.errors import Refusal
from .._base.guarded_paths import Folder, holding_folder, refuse_planted_link, roots_folder_in_the_way
from .handover import Handover

GPU_GROUPS = ("video", "render")


def gpu_groups() -> List[grp.struct_group]:
    found = []
    for name in GPU_GROUPS:
        with contextlib.suppress(KeyError):
            found.append(grp.getgrnam(name))
    return found


class Account:
    def __init__(self, name: str) -> None:
        try:
            entry = pwd.getpwnam(name)
        except KeyError:
            raise Refusal(f"There is no user {name!r} on this board. Create it, or correct jetson_user.") from None
        self.name, self.uid, self.gid, self.home = name, entry.pw_uid, entry.pw_gid, entry.pw_dir
        self.groups = os.getgrouplist(name, self.gid)
        self._switches = os.getuid() == 0 and self.uid != 0

    def require_reachable(self) -> None:
        if os.getuid() not in (0, self.uid):
            raise Refusal(f"Only root can act as {self.name}. Run this task with become.")

    def expand(self, path: str) -> str:
        """With ~ as this user's home, and not that of whoever runs the module."""
        return os.path.expanduser(self.home + path[1:] if path == "~" or path.startswith("~/") else path)

    def environment(self) -> Dict[str, str]:
        return dict(os.environ, HOME=self.home, USER=self.name, LOGNAME=self.name)

    def become(self) -> None:
        """For a child process, between fork and exec."""
        if self._switches:
            os.seteuid(0)
            os.setgroups(self.groups)
            os.setgid(self.gid)
            os.setuid(self.uid)

    @contextlib.contextmanager
    def acting(self) -> Iterator[None]:
        """Touch the user's files with the user's rights, so that no link of theirs can lead root astray."""
        if not self._switches or os.geteuid() != 0:
            yield
            return
        groups, gid = os.getgroups(), os.getegid()
        os.setgroups(self.groups)
        os.setegid(self.gid)
        os.seteuid(self.uid)
        try:
            yield
        finally:
            os.seteuid(0)
            os.setegid(gid)
            os.setgroups(groups)

    def make_folder(self, path: str) -> None:
        """Create a folder for the user. New parents are the user's below a folder of theirs, and otherwise root's."""
        refuse_planted_link(path)
        ancestor = path
        while not os.path.exists(ancestor):
            ancestor = os.path.dirname(ancestor)
        if os.stat(ancestor).st_uid == self.uid:
            with self.acting():
                os.makedirs(path, exist_ok=True)
            return
        with holding_folder(path, create=True) as folder:
            refuse_stray_folder_of_roots(path, folder)
            os.chown(folder.held, self.uid, self.gid)

    def take_over(self, path: str) -> None:
        """Give the user a whole tree, but for what only root or a third user could read, or has a name elsewhere."""
        with holding_folder(path) as folder:
            refuse_stray_folder_of_roots(path, folder)
            Handover(self.uid, self.gid, self.groups, os.stat(folder.held)).give_tree(folder.held)


def refuse_stray_folder_of_roots(path: str, folder: Folder) -> None:
    """A user needs no link for this: they can rename a folder of root's that lies in one of theirs."""
    if folder.exposed_at and os.stat(folder.held).st_uid == 0:
        names = set(os.listdir(folder.held)) - {"lost+found"}
        if names and "pyvenv.cfg" not in names:
            raise roots_folder_in_the_way(path, folder)

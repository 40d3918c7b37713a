"""How root gets to a folder that a user may have tampered with.

A path is exposed from the first folder on it that someone other than root can write. From there on a link is followed
only into a folder of the user who made it. Each step is taken from an open descriptor, so nothing can be swapped in
between the look and the use.
"""

import contextlib
import errno
import os
import pwd
import shutil
import stat
from typing import Iterator, List, NamedTuple, Optional

from .errors import Refusal

_MOST_LINKS = 40
_O_PATH = 0o10000000  # A Python that was built against an old C library has no name for it.
LOOK_ONLY = _O_PATH | os.O_NOFOLLOW


class Folder(NamedTuple):
    held: str  # Leads to this very folder, whatever is renamed meanwhile. For this process only.
    real: str
    exposed_at: Optional[str]  # The first folder on the way to it that a user can write.

    def entry(self, name: str) -> str:
        return os.path.join(self.held, name)


class _Link(NamedTuple):
    path: str
    target: str
    owner: int

    def may_end_in(self, folder: os.stat_result) -> bool:
        return folder.st_uid != 0 and self.owner in (0, folder.st_uid)


def by_descriptor(descriptor: int) -> str:
    return f"/proc/self/fd/{descriptor}"


def for_a_child(held: str) -> str:
    return held.replace("/proc/self/", f"/proc/{os.getpid()}/", 1)


def user_name(uid: int) -> str:
    return next((entry.pw_name for entry in pwd.getpwall() if entry.pw_uid == uid), str(uid))


def is_roots_alone(status: os.stat_result) -> bool:
    shared = stat.S_IWOTH | (stat.S_IWGRP if status.st_gid else 0)
    return status.st_uid == 0 and not status.st_mode & shared


class _Walk:
    def __init__(self) -> None:
        self.descriptor, self.real = os.open("/", LOOK_ONLY), "/"
        self.exposed_at: Optional[str] = None
        self._links_followed = 0
        self._unproven: List[_Link] = []  # Followed, but they have not led into their maker's folder yet.

    def _stand_in(self, descriptor: int, real: str) -> None:
        os.close(self.descriptor)
        self.descriptor, self.real = descriptor, real
        self._settle_links()

    def _settle_links(self) -> None:
        here = os.fstat(self.descriptor)
        self._unproven = [link for link in self._unproven if not link.may_end_in(here)]

    def refuse_unproven(self) -> None:
        for link in self._unproven:
            raise Refusal(
                f"{link.path} is a link to {link.target}, which is no folder of the user who made the link. Root does "
                f"not follow it, since root is not alone in writing to {self.exposed_at}. Delete the link, or give the "
                "real path in the variable that leads there."
            )

    def _note_exposure(self, entry: os.stat_result) -> None:
        here = os.fstat(self.descriptor)
        is_kept_by_stickiness = here.st_uid == 0 and here.st_mode & stat.S_ISVTX and entry.st_uid == 0
        # Whoever can write to / is root in all but name.
        if not (self.exposed_at or self.real == "/" or is_roots_alone(here) or is_kept_by_stickiness):
            self.exposed_at = self.real

    def _follow(self, link: _Link) -> None:
        self._links_followed += 1
        if self._links_followed > _MOST_LINKS:
            raise OSError(errno.ELOOP, os.strerror(errno.ELOOP), link.path)
        is_exposed = self.exposed_at is not None
        try:
            self.go(link.target, create=False)
        finally:  # Only now: the way to its target may lead through the user's folders and out again.
            self._unproven += [link] if is_exposed else []
        self._settle_links()

    def _open(self, name: str, create: bool) -> int:
        try:
            if create and not os.path.lexists(f"{by_descriptor(self.descriptor)}/{name}"):
                self.refuse_unproven()
                with contextlib.suppress(FileExistsError):
                    os.mkdir(name, 0o755, dir_fd=self.descriptor)
            with contextlib.suppress(NotADirectoryError):  # Asking for a folder sets off an automount.
                return os.open(name, LOOK_ONLY | os.O_DIRECTORY, dir_fd=self.descriptor)
            return os.open(name, LOOK_ONLY, dir_fd=self.descriptor)
        except OSError as error:
            error.filename = os.path.join(self.real, name)
            raise

    def go(self, path: str, create: bool) -> None:
        if os.path.isabs(path):
            self._stand_in(os.open("/", LOOK_ONLY), "/")
        for name in filter(None, path.split("/")):
            real, descriptor = os.path.normpath(os.path.join(self.real, name)), self._open(name, create)
            try:
                status = os.fstat(descriptor)
                self._note_exposure(status)
                if stat.S_ISDIR(status.st_mode):
                    self._stand_in(os.dup(descriptor), real)
                elif stat.S_ISLNK(status.st_mode):
                    self._follow(_Link(real, os.readlink("", dir_fd=descriptor), status.st_uid))
                else:
                    raise NotADirectoryError(errno.ENOTDIR, os.strerror(errno.ENOTDIR), real)
            finally:
                os.close(descriptor)


@contextlib.contextmanager
def _walking() -> Iterator[_Walk]:
    walk = _Walk()
    try:
        yield walk
    finally:
        os.close(walk.descriptor)


@contextlib.contextmanager
def holding_folder(path: str, create: bool = False) -> Iterator[Folder]:
    """What is in the folder can still be a link, unless the folder is root's alone."""
    with _walking() as walk:
        try:
            walk.go(os.path.abspath(path), create)
        except (FileNotFoundError, NotADirectoryError):
            walk.refuse_unproven()
            raise
        walk.refuse_unproven()
        folder = Folder(by_descriptor(walk.descriptor), walk.real, walk.exposed_at)
        try:
            yield folder
        except OSError as error:
            for field in ("filename", "filename2"):
                named = getattr(error, field)
                if isinstance(named, str) and f"{named}/".startswith(f"{folder.held}/"):
                    setattr(error, field, folder.real + named[len(folder.held) :])
            raise


def refuse_planted_link(path: str) -> None:
    """What holding_folder would refuse, for a folder that need not exist yet."""
    with contextlib.suppress(OSError), holding_folder(path):
        pass


def exposed_at(path: str) -> Optional[str]:
    """The first folder through which a user can change what is in this folder, or will be."""
    with _walking() as walk:
        with contextlib.suppress(OSError):
            walk.go(os.path.abspath(path), create=False)
        return walk.exposed_at or (None if walk.real == "/" or is_roots_alone(os.fstat(walk.descriptor)) else walk.real)


@contextlib.contextmanager
def holding_file(path: str) -> Iterator[str]:
    """Yields a path that leads to this very file. A link, a pipe or a device counts as no file."""
    with holding_folder(os.path.dirname(path)) as folder:
        descriptor = os.open(folder.entry(os.path.basename(path)), LOOK_ONLY)
    try:
        if not stat.S_ISREG(os.fstat(descriptor).st_mode):
            raise FileNotFoundError(errno.ENOENT, "Not a plain file", path)
        yield by_descriptor(descriptor)
    finally:
        os.close(descriptor)


def make_link(target: str, path: str) -> None:
    """With the folders above it, and in one step where it takes an older link's place."""
    with holding_folder(os.path.dirname(path), create=True) as folder:
        new = folder.entry(f".{os.path.basename(path)}.new")
        with contextlib.suppress(FileNotFoundError):
            os.unlink(new)
        os.symlink(target, new)
        os.rename(new, folder.entry(os.path.basename(path)))


def remove_entry(folder: Folder, name: str) -> None:
    """A whole tree, a file, or a link itself. rmtree goes by descriptors and follows no link."""
    with contextlib.suppress(FileNotFoundError):
        if stat.S_ISDIR(os.lstat(folder.entry(name)).st_mode):
            shutil.rmtree(folder.entry(name))
        else:
            os.unlink(folder.entry(name))


def remove_users_folder(path: str) -> None:
    """One of root's that a user could have renamed to this path is not the one that is meant."""
    name = os.path.basename(path)
    with contextlib.suppress(FileNotFoundError), holding_folder(os.path.dirname(path)) as parent:
        if not stat.S_ISDIR(os.lstat(parent.entry(name)).st_mode):
            os.unlink(parent.entry(name))
            return
        with holding_folder(path) as folder:
            names = os.listdir(folder.held)
            if names and folder.exposed_at and os.stat(folder.held).st_uid == 0:
                raise roots_folder_in_the_way(path, folder)
            for each in names:
                remove_entry(folder, each)
        os.rmdir(parent.entry(name))


def roots_folder_in_the_way(path: str, folder: Folder) -> Refusal:
    return Refusal(
        f"{path} is a folder of root's with files in it, and whoever can write to {folder.exposed_at} could have put "
        "it there. It is left as it is. Move it away and run again."
    )


def remove_if_empty(path: str) -> None:
    with contextlib.suppress(OSError), holding_folder(os.path.dirname(path)) as parent:
        os.rmdir(parent.entry(os.path.basename(path)))

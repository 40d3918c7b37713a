"""The folder on the data drive where files arrive from the controller and wait to be installed."""

import contextlib
import glob
import os
import secrets
import shutil
import stat
import tempfile
import zipfile
from typing import Dict, Iterator, Mapping, Sequence

from .._base.errors import Refusal
from .._base.guarded_paths import (
    Folder,
    by_descriptor,
    holding_file,
    holding_folder,
    is_roots_alone,
    remove_entry,
    remove_if_empty,
    roots_folder_in_the_way,
)
from .._base.hashes import file_sha256
from .._formats.unpacking import SUFFIX, UNFINISHED
from .._formats.wheel_size import installed_bytes, megabytes
from .._model.places import FileRef
from .._process.account import Account
from .filesystems import bytes_under, room_at

PARTS = _INBOX, _CHECKED, _SCRATCH, _KEPT = "inbox", "checked", "scratch", "kept"
EARLY = ".early"  # Ends the name of a file that was sent while it was being downloaded, and may be any part of it.


def refuse_stray_folder(path: str, folder: Folder) -> None:
    names = set(os.listdir(folder.held))
    if names and folder.exposed_at and os.stat(folder.held).st_uid == 0 and names.isdisjoint(PARTS):
        raise roots_folder_in_the_way(path, folder)


def _make(path: str, mode: int, owner: Account) -> None:
    os.mkdir(path, mode)
    os.chown(path, owner.uid, owner.gid)


def _take_in(arrived: str, folder: Folder) -> None:
    """Out of the SSH user's reach. It arrives with the controller's or that user's mode."""
    path, sender = folder.entry(f"{_CHECKED}/{os.path.basename(arrived)}"), os.lstat(os.path.dirname(arrived))
    if stat.S_ISDIR(sender.st_mode) and stat.S_ISREG(os.lstat(arrived).st_mode):
        os.rename(arrived, path)
        status = os.lstat(path)
        if stat.S_ISREG(status.st_mode) and (status.st_uid, status.st_nlink) == (sender.st_uid, 1):
            os.chmod(path, 0o644)
        else:
            remove_entry(folder, f"{_CHECKED}/{os.path.basename(arrived)}")


def _take_in_unpacked(folder: Folder) -> None:
    """Root only moves these. It is the user's pip that opens them."""
    for arrived in glob.glob(folder.entry(f"{_INBOX}/*/*{SUFFIX}")):
        with contextlib.suppress(OSError):
            os.rename(arrived, folder.entry(f"{_KEPT}/{os.path.basename(arrived)}"))


def _name_early_files(folder: Folder, staged: Dict[str, str], wanted: Sequence[FileRef]) -> None:
    names = {file.sha256: file.filename for file in wanted}
    for early in [name for name in staged if name.endswith(EARLY)]:
        sha256 = staged.pop(early)
        if sha256 in names:
            os.rename(folder.entry(f"{_CHECKED}/{early}"), folder.entry(f"{_CHECKED}/{names[sha256]}"))
            staged[names[sha256]] = sha256
        else:
            remove_entry(folder, f"{_CHECKED}/{early}")


def _damaged(name: str) -> Refusal:
    return Refusal(f"{name} was damaged on its way to the board. Run again to send it anew.")


class Staging:
    """The folder itself is root's alone, so that once it is held, no name in it can be a user's link."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        # The SSH user, who may be root, writes here by path. No link can be put on a path that others cannot know.
        self.inbox = os.path.join(folder, _INBOX, secrets.token_hex(8))
        self.scratch = os.path.join(folder, _SCRATCH)  # The environment's user writes here.
        self.resolved = os.path.join(self.scratch, "resolved")
        self.kept = os.path.join(folder, _KEPT)  # The user's too, but it outlasts a run that was cut off.

    def _refuse_if_taken(self, folder: Folder) -> None:
        if not is_roots_alone(os.stat(folder.held)):
            raise Refusal(
                f"{self.folder} is not root's alone, so what is in it cannot be trusted. Run again. If this stays, "
                "set jetson_data_dir to a folder on a Linux filesystem."
            )

    def _can_be_resumed(self) -> bool:
        """Not after a "chown -R" of the drive, for one."""
        with contextlib.suppress(FileNotFoundError), holding_folder(self.folder) as folder:
            refuse_stray_folder(self.folder, folder)
            parts = [folder.entry(name) for name in (_INBOX, _CHECKED) if os.path.lexists(folder.entry(name))]
            return all(map(is_roots_alone, [os.stat(folder.held), *map(os.lstat, parts)]))
        return True

    def open(self, login: Account, user: Account, wanted: Sequence[FileRef] = ()) -> Dict[str, str]:
        """Returns the hashes of the files that a run which was cut off has already sent."""
        if not self._can_be_resumed():
            self.close()
        with holding_folder(self.folder, create=True) as folder:
            self._refuse_if_taken(folder)
            os.makedirs(folder.entry(_CHECKED), exist_ok=True)
            kept = folder.entry(_KEPT)
            if not os.path.lexists(kept) or os.lstat(kept).st_uid != user.uid:
                remove_entry(folder, _KEPT)
                _make(kept, 0o700, user)
            for unfinished in glob.glob(f"{kept}/*{UNFINISHED}"):
                remove_entry(folder, f"{_KEPT}/{os.path.basename(unfinished)}")
            _take_in_unpacked(folder)
            for path in glob.glob(folder.entry(f"{_INBOX}/*/*")):
                _take_in(path, folder)
            for name in (_INBOX, _SCRATCH):
                remove_entry(folder, name)
            os.mkdir(folder.entry(_INBOX), 0o711)
            _make(folder.entry(os.path.relpath(self.inbox, self.folder)), 0o700, login)
            _make(folder.entry(_SCRATCH), 0o755, user)
            staged = {entry.name: file_sha256(entry.path) for entry in os.scandir(folder.entry(_CHECKED))}
            _name_early_files(folder, staged, wanted)
            return staged

    def unpacked(self, wheels: Mapping[str, FileRef]) -> Dict[str, str]:
        """By the paths of checked wheels, the folders with what was unpacked as they arrived."""
        with holding_folder(self.folder) as folder:
            self._refuse_if_taken(folder)
            _take_in_unpacked(folder)
        folders = {path: os.path.join(self.kept, f"{file.sha256}{SUFFIX}") for path, file in wheels.items()}
        return {path: folder for path, folder in folders.items() if os.path.isdir(folder)}

    def checked(self, file: FileRef) -> str:
        """The path of a file that was resolved here or sent here, once its hash is right. Only the user may use it."""
        name = file.filename
        with holding_folder(self.folder) as folder:
            self._refuse_if_taken(folder)
            for arrived in glob.glob(folder.entry(f"{_INBOX}/*/{glob.escape(name)}")):
                _take_in(arrived, folder)
        for path in (os.path.join(self.resolved, name), os.path.join(self.folder, _CHECKED, name)):
            with contextlib.suppress(FileNotFoundError), holding_file(path) as held:
                if file_sha256(held) == file.sha256:
                    return path
        raise _damaged(name)

    @contextlib.contextmanager
    def for_root(self, file: FileRef) -> Iterator[str]:
        """A copy that has no name, so that nobody can swap it or write to it once its hash is known."""
        with holding_file(self.checked(file)) as sent, holding_folder(self.folder) as folder:
            self._refuse_if_taken(folder)
            with tempfile.TemporaryFile(dir=folder.held) as copy, open(sent, "rb") as original:
                shutil.copyfileobj(original, copy)
                copy.flush()
                if file_sha256(by_descriptor(copy.fileno())) != file.sha256:
                    raise _damaged(file.filename)
                yield by_descriptor(copy.fileno())

    def drop_inbox(self) -> None:
        with contextlib.suppress(FileNotFoundError), holding_folder(self.folder) as folder:
            self._refuse_if_taken(folder)
            remove_entry(folder, _INBOX)

    def close(self) -> None:
        with contextlib.suppress(FileNotFoundError), holding_folder(self.folder) as folder:
            refuse_stray_folder(self.folder, folder)
            for name in sorted(os.listdir(folder.held), key=PARTS.__contains__):  # Last, since they mark it as ours.
                remove_entry(folder, name)
        remove_if_empty(self.folder)


def refuse_without_room(wheels: Sequence[str], folder: str, unpacked: Mapping[str, str]) -> None:
    """The exact count, now that the dependencies are known, before anything installed is replaced."""
    needed = 0
    for path in wheels:
        with holding_file(path) as held, zipfile.ZipFile(held) as wheel:
            needed += installed_bytes(wheel)
    room = room_at(folder)
    needed -= sum(bytes_under(each) for each in unpacked.values() if os.lstat(each).st_dev == room.device)
    if needed > room.free:
        raise Refusal(
            f"Too little space on {room.mount}: the packages need {megabytes(needed)} and {megabytes(room.free)} "
            "is free. None was installed. Free some space, or set jetson_data_dir to a larger drive."
        )

"""The folder on the data drive where files arrive from the controller and wait to be installed."""

import os
import shutil
import zipfile
from typing import Any, Dict, Sequence

from ._account import Account
from ._errors import Refusal
from ._filesystems import room_at
from ._hashes import file_sha256
from ._wheel_size import installed_bytes, megabytes


class Staging:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.inbox = os.path.join(folder, "inbox")  # The SSH user writes here.
        self.scratch = os.path.join(folder, "scratch")  # The environment's user writes here.
        self.resolved = os.path.join(self.scratch, "resolved")

    def open(self, login: Account, user: Account) -> Dict[str, str]:
        """Returns the hashes of the files that a run which was cut off has already sent."""
        shutil.rmtree(self.scratch, ignore_errors=True)
        for folder, owner in ((self.inbox, login), (self.scratch, user)):
            os.makedirs(folder, exist_ok=True)
            os.chown(folder, owner.uid, owner.gid, follow_symlinks=False)
        return {name: file_sha256(os.path.join(self.inbox, name)) for name in os.listdir(self.inbox)}

    def checked(self, file: Dict[str, Any]) -> str:
        """The path of a file that was resolved here or sent here, once its hash is right."""
        path = os.path.join(self.resolved, file["filename"])
        if not os.path.exists(path):
            path = os.path.join(self.inbox, file["filename"])
        descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW)
        try:
            os.fchmod(descriptor, 0o644)  # It arrives with the controller's or the SSH user's mode.
        finally:
            os.close(descriptor)
        if file_sha256(path) != file["sha256"]:
            raise Refusal(f"{file['filename']} was damaged on its way to the board. Run again to send it anew.")
        return path

    def close(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def refuse_without_room(wheels: Sequence[str], folder: str) -> None:
    """The exact count, now that the dependencies are known, before anything installed is replaced."""
    needed = 0
    for path in wheels:
        with zipfile.ZipFile(path) as wheel:
            needed += installed_bytes(wheel)
    room = room_at(folder)
    if needed > room["free"]:
        raise Refusal(
            f"Too little space on {room['mount']}: the packages need {megabytes(needed)} and {megabytes(room['free'])} "
            "is free. None was installed. Free some space, or set jetson_data_dir to a larger drive."
        )

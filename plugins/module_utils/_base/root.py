"""Reads a board's files, live or in a mounted image."""

import fnmatch
import os
from typing import List, Optional

MAX_LINKS = 40
MAX_TEXT_BYTES = 1 << 20


class Root:
    def __init__(self, folder: str = "/") -> None:
        self.folder = os.path.realpath(folder)
        self.is_live = self.folder == "/"

    def resolve(self, path: str) -> Optional[str]:
        """Follow links as the board would: an absolute link stays inside the image. None for a loop."""
        resolved, pending, followed = "/", path.split("/"), 0
        while pending:
            step = os.path.normpath(os.path.join(resolved, pending.pop(0)))
            target = self.link_target(step)
            if target is None:
                resolved = step
                continue
            followed += 1
            if followed > MAX_LINKS:
                return None
            resolved = "/" if target.startswith("/") else resolved
            pending = target.split("/") + pending
        return resolved

    def link_target(self, path: str) -> Optional[str]:
        try:
            return os.readlink(self._outside(path))
        except OSError:
            return None

    def _outside(self, path: str) -> str:
        return os.path.join(self.folder, path.lstrip("/"))

    def is_file(self, path: str) -> bool:
        resolved = self.resolve(path)
        return resolved is not None and os.path.isfile(self._outside(resolved))

    def is_closed(self, path: str) -> bool:
        """Whether it is a file that this user may not read."""
        return self.is_file(path) and not os.access(self._outside(self.resolve(path) or path), os.R_OK)

    def data(self, path: str, limit: int) -> bytes:
        """The start of a regular file; empty if there is none or it cannot be read."""
        if not self.is_file(path):
            return b""
        try:
            with open(self._outside(self.resolve(path) or path), "rb") as file:
                return file.read(limit) or b""  # A sensor that is switched off gives None.
        except OSError:
            return b""

    def text(self, path: str, limit: int = MAX_TEXT_BYTES) -> str:
        return self.data(path, limit).decode("utf-8-sig", "replace").replace("\r\n", "\n")

    def glob(self, pattern: str) -> List[str]:
        paths = [""]
        for part in pattern.strip("/").split("/"):
            paths = [f"{path}/{name}" for path in paths for name in fnmatch.filter(self._names(path), part)]
        return paths

    def _names(self, folder: str) -> List[str]:
        resolved = self.resolve(folder)
        try:
            return sorted(os.listdir(self._outside(resolved))) if resolved else []
        except OSError:
            return []

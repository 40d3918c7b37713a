"""Copied into an environment and run by a .pth file, so that its Python needs no variable from outside.

Written by edgeml.jetson, which overwrites any edit. It runs at every start, so it imports little.
"""

import os
import site
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from typing import Dict, List, Optional, Tuple


def _load(libraries: "List[str]") -> None:
    """Once loaded, a library answers for its soname, ahead of any search path."""
    import ctypes

    while libraries:
        failed = []
        for library in libraries:
            try:
                ctypes.CDLL(library)
            except OSError:  # It may need one that comes later. If torch needs it, torch's import will say so.
                failed.append(library)
        libraries = failed if len(failed) < len(libraries) else []


def checksum(path: str) -> "Optional[int]":
    import zlib

    try:
        with open(path, "rb") as file:
            return zlib.crc32(file.read())
    except OSError:
        return None


def _tell_if_replaced(name: str, version: str, record: str, expected: int) -> None:
    """The guard cannot stop every installer. Any of them writes a new list of the package's files."""
    if checksum(os.path.join(os.path.dirname(__file__), record)) != expected and sys.stderr:
        sys.stderr.write(
            f"edgeml.jetson: {name} {version}, which was set up for this Jetson's GPU, has been replaced or removed in "
            f"{sys.prefix}. To get it back, run site.yml again with jetson_pytorch_version set.\n"
        )


class _ImportHook:
    def __init__(
        self, libraries: "List[str]", cv2_folder: "Optional[str]", guarded: "Dict[str, Tuple[str, str, int]]"
    ) -> None:
        self.guarded = guarded
        self.libraries = libraries
        self.cv2_folder = cv2_folder

    def find_spec(self, name: str, path: object = None, target: object = None) -> "Optional[ModuleSpec]":
        if name in self.guarded:
            _tell_if_replaced(name, *self.guarded.pop(name))
        if name == "torch" and self.libraries:
            libraries, self.libraries = self.libraries, []
            _load(libraries)
        # OpenCV's loader imports cv2 a second time, to reach its native module.
        if name == "cv2" and self.cv2_folder and not hasattr(sys, "OpenCV_LOADER"):
            from importlib.machinery import PathFinder

            return PathFinder.find_spec(name, [self.cv2_folder])
        return None


def start(
    hide_user_site: bool,
    openblas_core: "Optional[str]",
    driver: "List[str]",
    libraries: "List[str]",
    cv2_folder: "Optional[str]",
    guarded: "Dict[str, Tuple[str, str, int]]",
) -> None:
    if hide_user_site:
        site.ENABLE_USER_SITE = False
    # ARMV8, which many guides recommend, and CORTEXA53 select the very routine that makes the NaNs.
    if openblas_core and os.environ.get("OPENBLAS_CORETYPE", "").upper() in ("", "ARMV8", "CORTEXA53"):
        os.environ["OPENBLAS_CORETYPE"] = openblas_core
    if driver:
        _load(driver)  # Now, before any other package loads the board's older one.
    sys.meta_path.insert(0, _ImportHook(libraries, cv2_folder, guarded))

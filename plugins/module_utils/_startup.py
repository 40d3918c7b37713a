"""Copied into an environment and run by a .pth file, so that its Python needs no variable from outside.

Written by edgeml.jetson, which overwrites any edit. It runs at every start, so it imports little.
"""

import os
import site
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from typing import List, Optional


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


class _ImportHook:
    def __init__(self, libraries: "List[str]", cv2_folder: "Optional[str]") -> None:
        self.libraries = libraries
        self.cv2_folder = cv2_folder

    def find_spec(self, name: str, path: object = None, target: object = None) -> "Optional[ModuleSpec]":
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
) -> None:
    if hide_user_site:
        site.ENABLE_USER_SITE = False
    # ARMV8, which many guides recommend, and CORTEXA53 select the very routine that makes the NaNs.
    if openblas_core and os.environ.get("OPENBLAS_CORETYPE", "").upper() in ("", "ARMV8", "CORTEXA53"):
        os.environ["OPENBLAS_CORETYPE"] = openblas_core
    if driver:
        _load(driver)  # Now, before any other package loads the board's older one.
    if libraries or cv2_folder:
        sys.meta_path.insert(0, _ImportHook(libraries, cv2_folder))

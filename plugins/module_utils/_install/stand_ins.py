"""Empty records for packages that something else provides, such as JetPack's cv2, so that no installer fetches them."""

import os
import shutil
from typing import Dict, Mapping

from .._base.changes import RECORD, Changes, read_text
from .._environment.guard import OPENCV_PACKAGES
from .._environment.venv import Environment
from .._formats.distributions import Distribution
from .._model.gpu_packages import sharing_a_folder_with

_INSTALLER = "edgeml.jetson\n"


def is_stand_in(distribution: Distribution) -> bool:
    """A run that was cut off may have left one without its mark."""
    if not (distribution.name in OPENCV_PACKAGES or sharing_a_folder_with(distribution.name)):
        return False
    installer = read_text(os.path.join(distribution.folder, "INSTALLER"))
    return installer == _INSTALLER or (installer is None and distribution.name in OPENCV_PACKAGES)


def _record(name: str, version: str) -> Dict[str, str]:
    folder = f"{name.replace('-', '_')}-{version}.dist-info"
    summary = "JetPack's cv2" if name in OPENCV_PACKAGES else "Provided by the Jetson's own build"
    files = {
        f"{folder}/INSTALLER": _INSTALLER,
        f"{folder}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\nSummary: {summary}\n",
        f"{folder}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    listed = [f"{folder}/{name}" for name in ("METADATA", "WHEEL", "INSTALLER", "RECORD")]
    return {**files, f"{folder}/RECORD": "".join(f"{path},,\n" for path in listed)}


def declare(environment: Environment, versions: Mapping[str, str], changes: Changes) -> None:
    """Just these. A real package of the same name stays, and gets none."""
    present = environment.distributions()
    for name, found in present.items():
        if is_stand_in(found) and found.version != versions.get(name) and changes.begin_removal(found.folder, RECORD):
            shutil.rmtree(found.folder)
    for name in (name for name in versions if name not in present or is_stand_in(present[name])):
        for path, text in _record(name, versions[name]).items():
            changes.write(os.path.join(environment.site_packages, path), text, kind=RECORD)

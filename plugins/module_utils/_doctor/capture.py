"""The files that a board's facts came from, cut down to what detection reads in them."""

import fnmatch
import json
import os
import re
from typing import Dict, List, Optional

from .._base.root import MAX_TEXT_BYTES, Root
from .._facts import docker, power
from .._facts.dpkg import STATUS_FILE, package_versions

# For each file, the lines or parts that are kept. Of any other file, only its being there is.
_KEPT = {
    "/etc/nv_tegra_release": r"^[# \t]*R\d{1,3}\b.{0,40}?REVISION:[ \t]*[\d.]+|, (?:BOARD|EABI): *\w*",
    "/etc/nv_boot_control.conf": r"^(?:(?:TNSPEC|COMPATIBLE_SPEC)[ \t]+\d{4}-[^-\s]*-\d*|TEGRA_CHIPID[ \t]+\w+)",
    "*/model": r"[^\0]*\0?",
    "*/compatible": r"[^\0]*\0?",
    "*/tegra_chip_id": r"^\d{1,4}$",
    "/sys/devices/soc0/soc_id": r"^\d{1,4}$",
    "/sys/devices/soc0/family": r"(?i)tegra",
    "/proc/meminfo": r"MemTotal:\s*\d+ kB",
    power.TABLE: r"^[ \t]*<[ \t]*POWER_MODEL[^\n>]*>",
    power.STATUS: r"pmode:\d+",
    power.PENDING: r"format=\d+ in_force=\d* pending=\d+",
    docker.PID_FILE: r"^\d+",
    "/proc/*/comm": r"^dockerd$",
    "*/version.json": r'"cuda"\s*:\s*{[^}]*}',
    "*/version.txt": r"CUDA Version\s+[\d.]+",
    "*.h": r"#[ \t]*define[ \t]+(?:CUDA_VERSION|(?:CUDNN|NV_TENSORRT|TRT)_(?:MAJOR|MINOR|PATCH)\w*)[ \t]+\w+",
}
_ON_ONE_LINE = ("/etc/nv_tegra_release", "*/model", "*/compatible")
_PACKAGES = re.compile(r"nvidia-(l4t-|jetpack|container|docker)|libcudnn\d|libnvinfer\d|tensorrt$|cuda-toolkit-\d")
_DOCKERS_KEYS = ("default-runtime", "data-root", "graph")


def _dockers_keys(text: str) -> str:
    try:
        return json.dumps({key: value for key, value in docker.parse_config(text).items() if key in _DOCKERS_KEYS})
    except ValueError:
        return "damaged"


def _kept(path: str, text: str) -> str:
    if path == docker.DAEMON_FILE:
        return _dockers_keys(text)
    for name, pattern in _KEPT.items():
        if fnmatch.fnmatch(path, name):
            return ("" if name in _ON_ONE_LINE else "\n").join(re.findall(pattern, text, re.MULTILINE))
    return ""


class Capture(Root):
    """A root that notes each file, link and folder that is found in it."""

    def __init__(self, folder: str = "/") -> None:
        super().__init__(folder)
        self.files: Dict[str, str] = {}
        self.links: Dict[str, str] = {}
        self._globbed: List[str] = []

    def link_target(self, path: str) -> Optional[str]:
        target = super().link_target(path)
        if target is not None:
            self.links[path] = target
        return target

    def is_file(self, path: str) -> bool:
        found = super().is_file(path)
        if found:
            self.files.setdefault(str(self.resolve(path)), "")
        return found

    def text(self, path: str, limit: int = MAX_TEXT_BYTES) -> str:
        text = super().text(path, limit)
        if text:
            self.files[str(self.resolve(path))] = _kept(path, text)
        return text

    def glob(self, pattern: str) -> List[str]:
        paths = super().glob(pattern)
        self._globbed += [path for path in paths if not self.is_file(path)]
        return paths

    def folders(self) -> List[str]:
        real = filter(None, map(self.resolve, self._globbed))
        return sorted({path for path in real if os.path.isdir(self._outside(path))})

    def packages(self) -> Dict[str, str]:
        """They stand for dpkg's status file, whose other packages may be the owner's own."""
        self.files.pop(str(self.resolve(STATUS_FILE)), None)
        return {
            name: version
            for name, version in package_versions(Root(self.folder)).items()
            if _PACKAGES.match(name) or name in docker.ENGINES
        }

"""Python packages as they lie in one site-packages folder."""

import csv
import email.parser
import hashlib
import os
import re
from typing import Dict, Iterable, List, NamedTuple, Optional, Sequence, Tuple

from ._changes import read_text

PAIR = ("torch", "torchvision")
_METADATA_FILES = {".dist-info": "METADATA", ".egg-info": "PKG-INFO", ".egg": "EGG-INFO/PKG-INFO", ".egg-link": ""}


class Distribution(NamedTuple):
    name: str
    version: Optional[str]
    requires: List[str]
    folder: str
    declared: Sequence[str] = ()  # As requires, with those of its extras.


def canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def requirement_name(requirement: str) -> str:
    return canonical(re.split(r"[^\w.-]", requirement.strip())[0])


def wheel_identity(filename: str) -> Tuple[str, str]:
    name, version = filename.split("-")[:2]
    return canonical(name), version


def parse_metadata(text: str, folder: str = "") -> Distribution:
    headers = email.parser.HeaderParser().parsestr(text.partition("\n\n")[0])
    declared = [str(line) for line in headers.get_all("Requires-Dist", [])]
    requires = [line for line in declared if not re.search(r"\bextra\s*==", line)]
    return Distribution(canonical(str(headers.get("Name", ""))), headers.get("Version"), requires, folder, declared)


def brings_own_cuda(requires: Iterable[str]) -> bool:
    return any(requirement_name(line).startswith(("nvidia-cuda-runtime", "cuda-toolkit")) for line in requires)


def installed(site_packages: str) -> Dict[str, Distribution]:
    found = {}
    for entry in sorted(os.listdir(site_packages)) if os.path.isdir(site_packages) else []:
        stem, suffix = os.path.splitext(entry)
        if suffix in _METADATA_FILES and not entry.startswith("~"):
            folder, name = os.path.join(site_packages, entry), canonical(stem.split("-")[0])
            text = read_text(os.path.join(folder, _METADATA_FILES[suffix]))
            found[name] = parse_metadata(text or "", folder)._replace(name=name)
    return found


def _record_rows(distribution: Distribution) -> List[List[str]]:
    rows = csv.reader((read_text(os.path.join(distribution.folder, "RECORD")) or "").splitlines())
    return [row for row in rows if row and not row[0].endswith(".pyc")]


def recorded_files(distribution: Distribution) -> List[str]:
    return [row[0] for row in _record_rows(distribution)]


def is_whole(distribution: Distribution) -> bool:
    """No file is gone or emptied. One that its owner has edited does not count against it."""
    site_packages = os.path.dirname(distribution.folder)
    if distribution.folder.endswith(".dist-info") and not distribution.version:
        return False
    try:
        return all(
            os.path.getsize(os.path.join(site_packages, row[0]).encode("utf-8", "replace"))
            for row in _record_rows(distribution)
            if row[-1] not in ("", "0")  # Packages share empty files, such as nvidia/__init__.py.
        )
    except OSError:
        return False


class Source(NamedTuple):
    """What pip noted of a package that it did not take by name."""

    is_from_us: bool
    sha256: Optional[str]


def source_of(distribution: Distribution) -> Optional[Source]:
    text = read_text(os.path.join(distribution.folder, "direct_url.json"))
    if text is None:
        return None
    sha256 = re.search(r'"sha256=([0-9a-f]{64})"', text)
    is_from_us = re.search(r'"file://[^"]*/staging/[^"/]+/(inbox|checked|scratch/resolved)/', text)
    return Source(bool(is_from_us), sha256.group(1) if sha256 else None)


def fingerprint(distribution: Distribution) -> Optional[str]:
    """Changes when the package is reinstalled from another file, or one of its files goes or changes size."""
    record = read_text(os.path.join(distribution.folder, "RECORD"))
    if record is None:
        return None
    site_packages = os.path.dirname(distribution.folder)
    version_file = read_text(os.path.join(site_packages, distribution.name, "version.py")) or ""
    digest = hashlib.sha256((record + version_file).encode("utf-8", "replace"))
    for path in recorded_files(distribution):
        if path.startswith(".."):
            continue  # Scripts name their interpreter, and change when an environment moves.
        try:
            digest.update(b"%d," % os.path.getsize(os.path.join(site_packages, path).encode("utf-8", "replace")))
        except OSError:
            digest.update(b"gone,")
    return digest.hexdigest()


def import_name(distribution: Distribution) -> Optional[str]:
    tops = [re.split(r"[/.]", path)[0] for path in recorded_files(distribution) if path.endswith((".py", ".so"))]
    tops = tops or (read_text(os.path.join(distribution.folder, "top_level.txt")) or "").split()
    public = [top for top in tops if top.isidentifier() and not top.startswith("_")]
    own = distribution.name.replace("-", "_")
    return own if own in public else max(sorted(set(public)), key=public.count, default=None)

"""Python packages as they lie in one site-packages folder."""

import base64
import csv
import email.parser
import glob
import hashlib
import os
import re
import zipfile
from typing import Dict, Iterable, List, NamedTuple, Optional, Sequence, Set, Tuple

from .._base.changes import read_text
from .._base.hashes import file_sha256

PAIR = ("torch", "torchvision")
UNNAMED = "from-"  # Starts the name of an empty package that stands for a folder or an address without a name.
_RECORD_SUFFIXES = (".dist-info", ".egg-info", ".egg", ".egg-link")
_PUBLIC_MODULE = re.compile(r"[a-zA-Z]\w*(\.[a-zA-Z]\w*)*")
_NO_PRODUCT = ("test", "tests", "docs", "examples", "samples", "scripts", "benchmarks", "setup")


class Distribution(NamedTuple):
    name: str
    version: Optional[str]
    requires: List[str]
    folder: str
    declared: Sequence[str] = ()  # As requires, with those of its extras.


def canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def is_unnamed(name: str) -> bool:
    return bool(re.fullmatch(rf"{UNNAMED}.*[0-9a-f]{{4}}", name))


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


def wheel_metadata_text(path: str) -> str:
    with zipfile.ZipFile(path) as wheel:
        member = next(name for name in wheel.namelist() if re.fullmatch(r"[^/]+\.dist-info/METADATA", name))
        return wheel.read(member).decode("utf-8", "replace").replace("\r\n", "\n")


def wheel_metadata(path: str) -> Distribution:
    return parse_metadata(wheel_metadata_text(path))


def brings_own_cuda(requires: Iterable[str]) -> bool:
    return any(requirement_name(line).startswith(("nvidia-cuda-runtime", "cuda-toolkit")) for line in requires)


def _egg_requirements(text: str) -> List[str]:
    """From requires.txt, whose sections are [extra], [:marker] or [extra:marker]."""
    lines, conditions = [], ""
    for line in filter(None, map(str.strip, text.splitlines())):
        if line.startswith("["):
            extra, _, marker = line.strip("[]").partition(":")
            conditions = " and ".join(filter(None, [marker and f"({marker})", extra and f'extra == "{extra}"']))
        else:
            lines.append(f"{line} ; {conditions}" if conditions else line)
    return lines


def _metadata_folder(entry: str) -> str:
    """An egg-link, as "pip install -e" leaves one, names the project's own folder."""
    if entry.endswith(".egg-link"):
        project = os.path.join(os.path.dirname(entry), (read_text(entry) or "").partition("\n")[0])
        found = glob.glob(os.path.join(glob.escape(project), "*.egg-info"))
        return next((path for path in found if _name_in(path) == _name_in(entry)), entry)
    return os.path.join(entry, "EGG-INFO") if entry.endswith(".egg") else entry


def _name_in(entry: str) -> str:
    stem, suffix = os.path.splitext(os.path.basename(entry))
    return canonical(stem if suffix == ".egg-link" else stem.split("-")[0])


def _read(entry: str) -> Distribution:
    folder = _metadata_folder(entry)
    if entry.endswith(".dist-info"):
        text = read_text(os.path.join(folder, "METADATA")) or ""
    else:
        needs = _egg_requirements(read_text(os.path.join(folder, "requires.txt")) or "")
        text = "".join(f"Requires-Dist: {line}\n" for line in needs)
        text += read_text(os.path.join(folder, "PKG-INFO")) or ""
    return parse_metadata(text, entry)._replace(name=_name_in(entry))


def installed(site_packages: str) -> Dict[str, Distribution]:
    entries = sorted(os.listdir(site_packages)) if os.path.isdir(site_packages) else []
    records = (entry for entry in entries if entry.endswith(_RECORD_SUFFIXES) and not entry.startswith("~"))
    return {_name_in(entry): _read(os.path.join(site_packages, entry)) for entry in records}


def _record_rows(distribution: Distribution, with_bytecode: bool = False) -> List[List[str]]:
    rows = csv.reader((read_text(os.path.join(distribution.folder, "RECORD")) or "").splitlines())
    return [row for row in rows if row and (with_bytecode or not row[0].endswith(".pyc"))]


def recorded_files(distribution: Distribution, with_bytecode: bool = False) -> List[str]:
    return [row[0] for row in _record_rows(distribution, with_bytecode)]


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


def _is_edited(path: str, digest: str, size: int, record: str) -> bool:
    """To read them all would take minutes on a Nano, so only one that is newer than the record is read."""
    if not os.path.isfile(path) or os.path.getsize(path) != size:
        return os.path.isfile(path) and os.path.getsize(path) > 0
    if not digest.startswith("sha256=") or os.path.getmtime(path) <= os.path.getmtime(record):
        return False
    return digest != "sha256=" + base64.urlsafe_b64encode(bytes.fromhex(file_sha256(path))).decode().rstrip("=")


def edited_files(distribution: Distribution) -> List[str]:
    site_packages, own = os.path.split(distribution.folder)
    rows = (
        row for row in _record_rows(distribution) if row[-1].isdigit() and row[0].split("/")[0] not in ("", "..", own)
    )
    record = os.path.join(distribution.folder, "RECORD")
    paths = ((os.fsdecode(os.path.join(site_packages, row[0]).encode("utf-8", "replace")), row) for row in rows)
    return [row[0] for path, row in paths if _is_edited(path, row[1], int(row[-1]), record)]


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


def _module_of(path: str, files: Set[str]) -> str:
    """The outermost one with code of its own, since a namespace such as google imports whatever is below it."""
    parts = path.split("/")
    depth = next((n for n in range(1, len(parts)) if "/".join([*parts[:n], "__init__.py"]) in files), None)
    return ".".join(parts[:depth]) if depth else parts[0].partition(".")[0]


def import_name(distribution: Distribution) -> Optional[str]:
    files, own = set(recorded_files(distribution)), distribution.name.replace("-", "_")
    declared = (read_text(os.path.join(_metadata_folder(distribution.folder), "top_level.txt")) or "").split()
    # A folder with a dot in its name cannot be imported. Wheels keep their libraries in one, such as pillow.libs.
    code = [path for path in files if path.endswith((".py", ".so")) and "." not in os.path.dirname(path)]
    recorded = [_module_of(path, files) for path in code]
    source = read_text(os.path.join(distribution.folder, "direct_url.json")) or ""
    for modules in (recorded, declared, [own] * bool(re.search(r'"editable":\s*true', source))):
        public = [name for name in modules if _PUBLIC_MODULE.fullmatch(name) and name.split(".")[0] not in _NO_PRODUCT]
        if public:
            named = [name for name in public if canonical(name) == distribution.name]
            return max(sorted(set(named or public)), key=public.count)
    return None

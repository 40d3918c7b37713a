"""One requirement in any of the forms that pip takes: a name, an address, or a path on the controller."""

import hashlib
import os
import re
from collections.abc import Sequence
from urllib.parse import parse_qs, unquote, urlsplit

from packaging.requirements import InvalidRequirement, Requirement

from ...module_utils._base.addresses import public_address
from ...module_utils._base.errors import Refusal
from ...module_utils._formats.distributions import UNNAMED, canonical
from .._catalog import address_forms, values
from .._catalog.file_names import is_a_list
from .._catalog.files import File
from .._catalog.wheel_names import WheelName
from .listing import Line

ARCHIVE = re.compile(r"\.(whl|zip|tar|t[gbx]z|tar\.(gz|bz2|xz))$", re.IGNORECASE)
_NAMED_ADDRESS = re.compile(r"\w[\w.\[\], -]*@\s*(.*)")
_BARE_ADDRESS = re.compile(r"[a-z][a-z0-9+.-]*:[/\\]|[a-z]+\+[\w.-]+@|file:", re.IGNORECASE)
_KNOWN_PROJECTS = {
    "/pytorch/pytorch": "torch",
    "/pytorch/vision": "torchvision",
    "/pytorch/audio": "torchaudio",
    "/nvidia-ai-iot/torch2trt": "torch2trt",
}
_EXAMPLES = "'timm', 'numpy<2' or 'name @ https://...'"
_SUBJECT = "it"


def located(path: str, folders: Sequence[str]) -> str | None:
    places = (os.path.abspath(os.path.join(folder, os.path.expanduser(path))) for folder in folders)
    return next(filter(os.path.exists, places), None)


def _unnamed(place: str, distinction: str) -> str:
    """Only its build tells what it is called, so it gets the name of an empty package that requires it."""
    stem = re.sub(r"[^a-z0-9]+", "-", ARCHIVE.sub("", os.path.basename(place)).lower()).strip("-")[:40]
    return canonical(f"{UNNAMED}{stem}-{hashlib.sha256(os.fsencode(distinction)).hexdigest()[:4]}")


def _name_at(address: str) -> str:
    """With any extras."""
    parts = urlsplit(address)
    fragment, path = parse_qs(parts.fragment), unquote(parts.path)
    if "egg" in fragment:
        return re.sub(r"(-\d+\.[\w.]*|==.*)$", "", fragment["egg"][0])
    if path.endswith(".whl"):
        return WheelName.parse(os.path.basename(path)).project
    project = path.partition("@")[0].rstrip("/").removesuffix(".git")
    known = _KNOWN_PROJECTS.get(project.lower()) if parts.hostname == "github.com" else None
    return known or _unnamed(project, f"{parts.hostname}{project}{fragment.get('subdirectory')}")


def _parsed(text: str) -> str:
    try:
        return str(Requirement(text))
    except InvalidRequirement:
        hint = " Write == for an exact version." if re.fullmatch(r"[\w.-]+\s*=\s*[\w.=]+", text) else ""
        raise Refusal(f"{values.quoted(text)} is not a requirement such as {_EXAMPLES}.{hint}") from None


def as_a_place(editable: str) -> str:
    """What follows -e is never a name to look up in an index."""
    is_plain = _BARE_ADDRESS.match(editable) or _NAMED_ADDRESS.match(editable) or re.match(r"[.~/]", editable)
    return editable if is_plain else f"./{editable}"


def _on_the_controller(text: str, folders: Sequence[str], variable: str, earlier: Sequence[Line]) -> tuple[str, File]:
    place, _, marker = text.partition(";")
    written, extras = re.findall(r"(?s)^(.*?)(\[[\w, .-]*\])?$", place.strip())[0]
    if not (path := located(written, folders)):
        address_forms.refuse_as_path(_SUBJECT, written)
        raise Refusal(
            f"there is no {values.quoted(written)} on the controller. For a file on the board, write "
            "'NAME @ file:///FOLDER/FILE'."
        )
    is_project = any(os.path.isfile(os.path.join(path, name)) for name in ("setup.py", "pyproject.toml"))
    if not (is_project or (os.path.isfile(path) and ARCHIVE.search(path))):
        raise Refusal(
            f"{values.quoted(written)} is no wheel, archive or folder with a setup.py or pyproject.toml. "
            "Put -r before a list of requirements."
        )
    filename, is_wheel = os.path.basename(path), path.endswith(".whl")
    # By the path as it is written, which is the same on another controller.
    namesakes = [line.file.path for line in earlier if line.file and line.file.written == written]
    distinction = f"{variable} {written} {list(dict.fromkeys([*namesakes, path])).index(path)}"
    name = WheelName.parse(filename).project if is_wheel else _unnamed(written.rstrip("/.") or "folder", distinction)
    if not is_wheel:
        filename = name + (".tar" if is_project else ARCHIVE.findall(path)[0][0].lower().join([".", ""]))
    file = File(filename, path=path, variable=variable, written=written)
    return _parsed(f"{name}{extras}{f'; {marker}' if marker else ''}"), file


def parse_requirement(
    text: str, folders: Sequence[str], variable: str, earlier: Sequence[Line]
) -> tuple[str, File | None]:
    """In its usual spelling, with a name. A path is looked for in the folders."""
    text = re.sub(r"^(?:[\w.-]+(\[[^\]]*\])?\s*@\s*)?file:(?!/)([^\s#]+)\S*", r"./\2\1", text)  # A relative path.
    place, *marker = re.split(r"\s;|;\s", text, maxsplit=1)
    if _BARE_ADDRESS.match(text):
        address_forms.checked(_SUBJECT, place.strip())
        return _parsed(" ; ".join([f"{_name_at(public_address(place.strip()))} @ {place.strip()}", *marker])), None
    before_marker = re.sub(r"\[[^\]]*\]\s*$", "", text.partition(";")[0]).strip()
    if named := _NAMED_ADDRESS.match(text):
        address_forms.checked(_SUBJECT, re.split(r"\s;[^@]*$", named[1])[0].strip())
    elif is_a_list(os.path.basename(before_marker)) and not re.search(r"[<>=]", before_marker):
        raise Refusal(
            f"{values.quoted(before_marker)} is the name of a file. Give it as jetson_pytorch_requirements, or put -r "
            "before it. If a package of that name is meant, add a bound to it, such as >=0."
        )
    elif re.match(r"[.~]|.*/", before_marker) or ARCHIVE.search(before_marker):
        return _on_the_controller(text, folders, variable, earlier)
    return _parsed(text), None

"""The lines of a requirements file, and the options on them, as pip's documentation gives them."""

import argparse
import contextlib
import json
import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

from packaging.markers import InvalidMarker, Marker, UndefinedComparison, UndefinedEnvironmentName

from ...module_utils._base.addresses import stand_in_for
from ...module_utils._base.errors import Refusal

MAX_FILE_BYTES, MAX_LINE_CHARACTERS = 4 << 20, 100_000
_COMMENT = re.compile(r"(^|\s)#.*")
WITH_A_VALUE = ("index-url", "extra-index-url", "find-links", "trusted-host", "only-binary", "no-binary")
FLAGS = ("no-index", "pre", "prefer-binary")
FOR_A_BUILD = ("config-settings", "global-option", "install-option")
_JETSON = {"os_name": "posix", "sys_platform": "linux", "platform_system": "Linux", "platform_machine": "aarch64"}
_SHORT = {"requirement": "r", "constraint": "c", "editable": "e", "index-url": "i", "find-links": "f"}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal(f"it has an option that cannot be read: {message.partition(': ')[2] or message}.")


def _parser() -> _Parser:
    parser = _Parser(add_help=False)
    for name in ("requirement", "constraint", "editable", "hash", "use-feature", *WITH_A_VALUE, *FOR_A_BUILD):
        short = _SHORT.get(name, "C" if name == "config-settings" else None)
        parser.add_argument(f"--{name}", *([f"-{short}"] if short else []), dest=name, action="append", default=[])
    for name in (*FLAGS, "require-hashes"):
        parser.add_argument(f"--{name}", dest=name, action="append_const", const="", default=[])
    return parser


_OPTIONS = _parser()


def text_of(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise Refusal(f"it is larger than the limit of {MAX_FILE_BYTES:,} bytes.")
    text = data.decode(json.detect_encoding(data), "replace")
    if "\0" in text:
        raise Refusal("it is not text. Name a requirements file.")
    return text


def logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each with the number of its first line, without its comment."""
    start, parts = 0, list[str]()
    for number, line in enumerate([*text.replace("\ufeff", "").splitlines(), ""], 1):
        start, is_comment = start or number, line.lstrip().startswith("#")
        goes_on = not is_comment and _COMMENT.sub("", line).rstrip().endswith("\\") and line.rstrip().endswith("\\")
        parts.append(line.rstrip()[:-1] if goes_on else "" if is_comment else line)
        if not goes_on:
            if whole := _COMMENT.sub("", "".join(parts)).strip():
                yield start, whole
            start, parts = 0, []


def _variable(found: re.Match[str]) -> str:
    if not os.environ.get(found[1]):
        raise Refusal(f"it uses the variable {found[1]}, which is not set on the controller. Export it there.")
    return os.environ[found[1]]


def with_paths_hidden(address: str, line: str) -> str:
    """A whole folder of an address that the line fills from a variable is mostly a token."""
    for name in re.findall(r"(?<=[^/]/)\$\{([A-Z0-9_]+)\}(?=/)", line):
        value = os.environ[name]
        address = address.replace(f"/{value}/", f"/{stand_in_for(value)}/") if "/" not in value else address
    return address


def is_never_for_a_jetson(line: str) -> bool:
    with contextlib.suppress(InvalidMarker, UndefinedComparison, UndefinedEnvironmentName):
        marker = Marker(re.split(r"\s--?[A-Za-z]", line.rpartition(";")[2])[0])
        pythons = ({"python_version": f"3.{minor}", "python_full_version": f"3.{minor}.9"} for minor in range(6, 20))
        return not any(marker.evaluate({**_JETSON, **python}) for python in pythons)
    return False


def split(line: str) -> tuple[str, dict[str, list[str]]]:
    """The requirement, which may be empty, and the values of each option that is given."""
    if len(line) > MAX_LINE_CHARACTERS:
        raise Refusal(f"it is longer than the limit of {MAX_LINE_CHARACTERS:,} characters.")
    line = re.sub(r"\$\{([A-Z0-9_]+)\}", _variable, line).replace("\xa0", " ")
    line = line if re.search(r"@|\w\w:", line) else line.replace("\\", "/")  # A path from Windows, and no address.
    if re.search(r"[\x00-\x08\x0a-\x1f\x7f]", line):
        raise Refusal("it has a control character. Type the line again.")
    requirement, *rest = re.split(r"(?:^|\s)(?=--?[A-Za-z])", line, maxsplit=1)
    try:
        given, others = _OPTIONS.parse_known_args(shlex.split("".join(rest)))
    except ValueError:
        raise Refusal("it has a quote that is not closed.") from None
    if others:
        what = others[0].partition("=")[0] if re.fullmatch(r"--?[\w-]{1,40}(=.*)?", others[0]) else None
        raise Refusal(
            f"{what} is no option of a requirements file. For --no-deps there is jetson_pytorch_no_deps."
            if what
            else "it has words after an option. Give each requirement a line of its own, and quote a path with spaces."
        )
    return requirement.strip(), {name: found for name, found in vars(given).items() if found}

"""Reads values as people write them in YAML, INI and on the command line."""

import ast
import re
import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement
from packaging.version import InvalidVersion, Version

from ...module_utils._base.errors import Refusal
from . import address_forms
from .file_names import refuse_file

MAX_ITEMS = 500
MAX_TEXT = 4096
_TRUE, _FALSE = ("true", "yes", "on", "y", "1"), ("false", "no", "off", "n", "0")


def plain(value: Any) -> Any:
    """Built-in types only, without the tags and wrappers that Ansible adds."""
    if isinstance(value, Mapping):
        return {plain(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int | float):
        return int(value) if isinstance(value, int) else float(value)
    return "".join(iter(str(value)))


def nested(value: Any, path: str) -> Any:
    """What a dotted path leads to, or None."""
    for key in path.split("."):
        value = value.get(key) if isinstance(value, Mapping) else None
    return value


def _may_hold_secret(value: Any) -> bool:
    return bool(re.search(r"@|\?.|:/|(?i:https?:)", str(value)))


def quoted(value: Any) -> str:
    """For a message about a bad value. In an address that is written wrongly, there is no telling what is secret."""
    return "something that may hold a secret" if _may_hold_secret(value) else repr(str(value)[:80])


def text(name: str, value: Any) -> str | None:
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise Refusal(f"{name} must be text, not {quoted(value)}. Put it in quotes.")
    word = str(value).strip()
    if len(word) > MAX_TEXT:
        raise Refusal(f"{name} has {len(word)} characters; the limit is {MAX_TEXT}.")
    if re.search(r"[\x00-\x1f\x7f]", word):
        raise Refusal(f"{name} must be one line of text, not {quoted(word)}.")
    return word or None


def flag(name: str, value: Any, *other_words: str) -> bool | str:
    word = str(value).strip().lower()
    if word in _TRUE + _FALSE:
        return word in _TRUE
    if word not in other_words:
        raise Refusal(f"{name} is {quoted(value)}. Use {' or '.join(['true', 'false', *other_words])}.")
    return word


def items(name: str, value: Any) -> list[Any]:
    """A list, a single item, or a list that an INI file or -e has left as text."""
    if isinstance(value, str) and value.lstrip().startswith("["):
        try:
            value = ast.literal_eval(value.strip()[: MAX_ITEMS * MAX_TEXT])
        except (ValueError, SyntaxError, RecursionError):
            raise Refusal(f"{name} looks like a list, but is not one. Quote each item: ['a', 'b'].") from None
    if value is None or value == "":
        return []
    found = list(value) if isinstance(value, Sequence) and not isinstance(value, str) else [value]
    if len(found) > MAX_ITEMS:
        raise Refusal(f"{name} has {len(found)} items; the limit is {MAX_ITEMS}.")
    return found


def mapping(name: str, value: Any, keys: set[str]) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise Refusal(f"{name} must be a mapping with keys from: {', '.join(sorted(keys))}.")
    if unknown := sorted(str(key) for key in value if key not in keys):
        # YAML cuts an unquoted address at each comma, and takes the pieces for keys.
        is_cut = any(map(_may_hold_secret, unknown))
        what = "an address among its keys; put that in quotes" if is_cut else f"the unknown key {quoted(unknown[0])}"
        raise Refusal(f"{name} has {what}. The keys are: {', '.join(sorted(keys))}.")
    return value


def texts(name: str, value: Any) -> list[str]:
    return [word for item in items(name, value) if (word := text(name, item))]


def names(name: str, value: Any) -> list[str]:
    return [word for line in texts(name, value) for word in line.replace(",", " ").split()]


def arguments(name: str, value: Any) -> list[str]:
    """A list's items as they are, or one line split as a shell would split it. Nothing in it is expanded."""
    if not isinstance(value, str) or value.lstrip().startswith("["):
        return texts(name, value)
    try:
        return shlex.split(text(name, value) or "")
    except ValueError:
        raise Refusal(f"{name} has a quote that is not closed. Close it, or give a list.") from None


def _requirement(name: str, line: str) -> str:
    if by_address := re.match(r"\w[\w.\[\], -]*@\s*(.*)", line):
        address_forms.checked(name, re.split(r"\s;[^@]*$", by_address[1])[0].strip())
    else:
        refuse_file(name, line)
    try:
        return str(Requirement(line))
    except InvalidRequirement as error:
        detail = "." if _may_hold_secret(line) else f": {error}"
        raise Refusal(
            f"{name} has an item that is not a requirement such as 'timm', 'numpy<2' or 'name @ https://...'{detail}"
        ) from None


def without_commas(line: str) -> list[str]:
    """A comma before a letter starts the next package; one before an operator or inside brackets does not."""
    return [line] if "@" in line or line.startswith("-") else re.split(r",\s*(?=[A-Za-z./~-])(?![^\[]*\])", line)


def requirements(name: str, value: Any) -> list[str]:
    return [_requirement(name, part) for line in texts(name, value) for part in without_commas(line)]


def environment(name: str, value: Any) -> dict[str, str]:
    if not isinstance(value, Mapping) or len(value) > MAX_ITEMS:
        raise Refusal(f"{name} must be a mapping of at most {MAX_ITEMS} variables, such as {{FORCE_CUDA: 1}}.")
    if odd := [key for key in value if not re.fullmatch(r"[A-Za-z_]\w*", str(key), re.ASCII)]:
        raise Refusal(f"{name} has {quoted(odd[0])}, which is not the name of a variable.")
    # YAML reads ON and OFF as booleans, and build systems take 1 and 0 for them.
    spelled = {key: int(item) if isinstance(item, bool) else item for key, item in value.items()}
    return {key: text(f"{name}.{key}", item) or "" for key, item in spelled.items()}


def version(name: str, value: Any) -> Version | None:
    if isinstance(value, float):
        raise Refusal(
            f"{name} was read as the float {value}, which cannot tell {value} from {value}0. "
            f"Write it with a v or a third number, such as v{value} or {value}.0."
        )
    word = text(name, value)
    try:
        return Version(word.removeprefix("==")) if word else None
    except (InvalidVersion, ValueError):
        raise Refusal(f"{name} is {quoted(word)}, which is not a version. Write it like v2.1 or 2.1.0.") from None


def cuda_release(name: str, value: Any) -> str | None:
    found = version(name, value)
    if found and len(found.release) < 2:
        raise Refusal(f"{name} is {found}. Give the minor number too, such as v12.6.")
    return f"{found.major}.{found.minor}" if found else None


def any_path(name: str, value: Any) -> str | None:
    path = text(name, value)
    if path and re.search(r"\s[#;](?!\d)", path):
        raise Refusal(
            f"{name} is {quoted(path)}, with a comment that an INI file made part of it. Give that a line of its own."
        )
    return path


def board_path(name: str, value: Any) -> str | None:
    path = any_path(name, value)
    if path and (not path.startswith(("/", "~")) or ":" in path or not path.strip("/")):
        raise Refusal(f"{name} is {quoted(path)}. Give an absolute path, or one that starts with ~, with no colon.")
    return path

"""Names and text, in any locale: under LC_ALL=C, Python 3.6 takes no letter beyond ASCII in a path."""

import os
from typing import Any, Sequence


def native(text: str) -> str:
    """The spelling that this Python's file functions take."""
    return os.fsdecode(text.encode("utf-8", "surrogateescape"))


def readable(value: Any) -> Any:
    """A result with all its text in valid Unicode, which Ansible insists on."""
    if isinstance(value, dict):
        return {readable(key): readable(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [readable(item) for item in value]
    if not isinstance(value, str):
        return value
    try:
        return value.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
    except UnicodeEncodeError:
        return value.encode("utf-8", "replace").decode("utf-8")


def printable(text: str) -> str:
    """Text from a board must not steer the terminal."""
    return "".join(char if char.isprintable() or char == "\n" else ascii(char)[1:-1] for char in text)


def first_of(names: Sequence[str], most: int) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if names[most:] else "")


def is_within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder.rstrip('/')}/")

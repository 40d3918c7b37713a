"""Whether a record holds all that its readers take from it. docs/internals.md lists the kinds."""

import re
from collections.abc import Callable
from typing import Any

from .records import is_file_record, is_kind

Shape = Callable[[Any], bool]


def _text(pattern: str = ".*") -> Shape:
    return lambda value: isinstance(value, str) and bool(re.fullmatch(pattern, value, re.DOTALL))


def _list_of(shape: Shape) -> Shape:
    return lambda value: isinstance(value, list) and all(map(shape, value))


def _optional(shape: Shape) -> Shape:
    return lambda value: value is None or shape(value)


def _with(**fields: Shape) -> Shape:
    return lambda value: isinstance(value, dict) and all(shape(value.get(name)) for name, shape in fields.items())


def _file_with(**fields: Shape) -> Shape:
    return lambda value: is_file_record(value) and _with(sha256=_text(), **fields)(value)


def _is_size(value: Any) -> bool:
    return type(value) is int and value >= 0


_TEXTS = _list_of(_text())
_ARCHS = _list_of(_text(r"sm_[0-9]+[af]?"))
_WHEEL_NAME = _text(r"[^-]+(-[^-]+){4,5}\.whl")
_LIBRARY = {"name": _text(), "sass": _ARCHS, "ptx": _ARCHS, "needed": _TEXTS, "problem": _optional(_text())}
_BUILT_ARCHIVE = _file_with(filename=_text(r".+\.tar"), cautions=_TEXTS)
_BUILT_WHEEL = _file_with(filename=_WHEEL_NAME, cautions=_TEXTS, version=_text(".+"), requires=_TEXTS)
_SET = _with(files=_list_of(_file_with(filename=_WHEEL_NAME)))


def _is_library(value: Any) -> bool:
    return _with(**_LIBRARY)(value) and value.keys() == _LIBRARY.keys()


def _is_build(value: Any) -> bool:
    is_described = _BUILT_WHEEL(value) or _BUILT_ARCHIVE(value)
    return is_described and all(_is_size(value.get(name, 0)) for name in ("bytes", "installed_bytes"))


STORE_SHAPES: dict[str, Shape] = {
    "pins": _file_with(),
    "sets": _SET,
    "marks": _file_with(),
    "plans": _with(key=_text(), plan=_with()),
    "libraries": _is_library,
    "wheels": _with(sass=_ARCHS, ptx=_ARCHS, unknown=_TEXTS, needed=_TEXTS),
    "builds": _is_build,
    "layers": _is_size,
    "sources": lambda value: value is True,
    "apt": _with(
        names=_TEXTS, optional=_TEXTS, packages=_list_of(_file_with(package=_text(), control=_text(), bytes=_is_size))
    ),
}
LOCK_SHAPES: dict[str, Shape] = {
    "files": _list_of(_file_with(filename=_text(), origin=_text())),
    "dependencies": _list_of(lambda entry: _SET(entry) and is_kind(entry.get("kind"))),
    "builds": _list_of(lambda entry: _is_build(entry) and isinstance(entry.get("key"), str)),
}

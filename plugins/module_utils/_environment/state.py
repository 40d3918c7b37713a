"""What we put in an environment, as its state.json says or, without that, as the environment itself shows.

The user can write this file, so nothing in it is passed on before its shape is checked, and root acts on none of it.
"""

import contextlib
import glob
import json
import os
import re
from typing import Any, Callable, Dict, Mapping, Optional, Set

from .._base.addresses import public_requirement
from .._base.changes import read_text
from .._base.errors import Refusal
from .._formats.distributions import PAIR, fingerprint, installed, is_whole, requirement_name, source_of
from .record import NEEDS

STATE_FORMAT = 2
STATE_FILE = "jetson/state.json"
STARTUP_MODULE = "_edgeml_jetson"
_SHA256 = re.compile(r"[0-9a-f]{64}")
Shape = Callable[[Any], bool]


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


def _is_flag(value: Any) -> bool:
    return isinstance(value, bool)


def _is_hash(value: Any) -> bool:
    return isinstance(value, str) and bool(_SHA256.fullmatch(value))


def _or_none(shape: Shape) -> Shape:
    return lambda value: value is None or shape(value)


def _list_of(shape: Shape) -> Shape:
    return lambda value: isinstance(value, list) and all(map(shape, value))


def _names_to(shape: Shape) -> Shape:
    return lambda value: isinstance(value, dict) and all(map(shape, value.values()))


def _with(**shapes: Shape) -> Shape:
    return lambda value: isinstance(value, dict) and all(key in value and shapes[key](value[key]) for key in shapes)


def _is_recipe(value: Any) -> bool:
    is_sound = _with(constraints=_list_of(_is_text), libraries=_list_of(_with(sha256=_is_hash, origin=_is_text)))
    return is_sound(value) and _names_to(_or_none(_is_text))(value.get("passed_over", {}))


_SHAPES: Dict[str, Shape] = {
    "owned": _is_flag,
    "creating": _is_flag,
    "installing": _is_flag,
    "without_torchvision": _is_flag,
    "packages": _names_to(_with(sha256=_or_none(_is_hash), origin=_is_text, fingerprint=_or_none(_is_text))),
    "kept": _names_to(_with(version=_is_text, fingerprint=_or_none(_is_text))),
    "installed": _names_to(_with(version=_or_none(_is_text))),
    "recipe": _is_recipe,
    "requirements": _list_of(_is_text),
    "extensions": _list_of(_is_text),
    "no_deps": _list_of(_is_text),
    "skipped": _list_of(_is_text),
    "trial": _with(pair=_list_of(_or_none(_is_text)), problem=_or_none(_is_text)),
    "last_change": _with(run=_is_text, wish=_is_text, at=lambda value: isinstance(value, int)),
}


def empty_state() -> Dict[str, Any]:
    parts: Dict[str, Any] = {"packages": {}, "kept": {}, "installed": {}, "requirements": []}
    return {"format": STATE_FORMAT, "owned": False, "installing": False, **parts}


def planned_packages(state: Mapping[str, Any]) -> Set[str]:
    """Those that never come from an index, and that go back together with torch."""
    return {*PAIR, *state.get("extensions", [])}


def stored_form(state: Dict[str, Any]) -> Dict[str, Any]:
    """Without what only root's record may say. Format 1 had that here too."""
    recipe = {key: value for key, value in state.get("recipe", {}).items() if key not in NEEDS}
    return {**state, **({"recipe": recipe} if recipe else {})}


def checked_state(stored: Any) -> Optional[Dict[str, Any]]:
    """None if it is damaged."""
    if not (isinstance(stored, dict) and stored.get("format") in (1, STATE_FORMAT) and "packages" in stored):
        return None
    known = {key: value for key, value in stored.items() if key in _SHAPES}
    if not all(_SHAPES[key](value) for key, value in known.items()):
        return None
    state = stored_form({**empty_state(), **known})
    return dict(state, requirements=list(map(public_requirement, state["requirements"])))  # Older ones have secrets.


def saved_state(folder: str) -> Optional[Dict[str, Any]]:
    file = os.path.join(folder, STATE_FILE)
    with contextlib.suppress(ValueError, TypeError, KeyError, OSError, RecursionError):
        stored = json.loads(read_text(file) or "")
        if stored["format"] > STATE_FORMAT:
            raise Refusal(f"{file} was written by a newer edgeml.jetson. Upgrade the collection.")
        return checked_state(stored)
    return None


def startup_file(folder: str) -> Optional[str]:
    return next(iter(glob.glob(f"{glob.escape(folder)}/lib/python3*/site-packages/{STARTUP_MODULE}.py")), None)


def was_set_up(folder: str) -> bool:
    return bool(startup_file(folder)) or os.path.exists(os.path.join(folder, "jetson", "constraints.txt"))


def rebuilt_state(folder: str) -> Dict[str, Any]:
    """The guard names the packages that are ours, and pip has noted which file each came from."""
    state, startup = empty_state(), startup_file(folder)
    present = installed(os.path.dirname(startup)) if startup else {}
    state["owned"] = "hide_user_site=True" in ((read_text(startup) if startup else None) or "")
    guarded = (read_text(os.path.join(folder, "jetson", "constraints.txt")) or "").splitlines()
    guarded = [line for line in guarded if re.match(r"\w", line)]
    for name in {*PAIR, *(requirement_name(line) for line in guarded if "==" in line)} & set(present):
        source, found = source_of(present[name]), present[name]
        if source and source.is_from_us:
            mark = fingerprint(found) if is_whole(found) else ""
            record = {"sha256": source.sha256, "origin": "", "fingerprint": mark, "version": found.version}
            state["packages"][name] = record
    libraries = glob.glob(os.path.join(glob.escape(folder), "jetson", "libraries", "*"))
    state["recipe"] = {
        "constraints": [line for line in guarded if requirement_name(line) not in (*PAIR, *state["packages"])],
        "libraries": [
            {"filename": name, "sha256": name, "origin": ""}
            for name in filter(_is_hash, sorted(map(os.path.basename, libraries)))
        ],
    }
    return state

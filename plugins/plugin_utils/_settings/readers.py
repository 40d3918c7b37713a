"""Readers for the variables' values. Each takes the name and the value, and refuses a bad one."""

import os
import re
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...module_utils._base.errors import Refusal
from ...module_utils._checks.session import select
from ...module_utils._facts.image import soc_named
from ...module_utils._model.plan import AptSource
from .._catalog import values
from .._catalog.address_forms import refuse_as_path
from .._catalog.files import url_path
from .._catalog.system_map import nvidias_source


def flag(name: str, value: Any) -> bool:
    return bool(values.flag(name, value))


def flag_or_unset(name: str, value: Any) -> bool | None:
    return None if value is None else flag(name, value)


def flag_or_auto(name: str, value: Any) -> bool | None:
    word = values.flag(name, value, "auto")
    return word if isinstance(word, bool) else None


def whole_number(least: int, most: int) -> Callable[[str, Any], int]:
    def read(name: str, value: Any) -> int:
        word = str(value).strip().removesuffix("s").removesuffix(".0")
        if not (re.fullmatch(r"[0-9]{1,9}", word) and least <= int(word) <= most):
            raise Refusal(f"{name} is {values.quoted(value)}. Give a whole number from {least} to {most}.")
        return int(word)

    return read


def seconds(name: str, value: Any) -> int:
    word = str(value).strip().removesuffix("s").removesuffix(".0")
    if not (word.isascii() and word.isdigit() and len(word) < 7):
        raise Refusal(f"{name} is {values.quoted(value)}. Give a whole number of seconds, below a million.")
    return int(word)


def jobs(name: str, value: Any) -> int | None:
    word = str(value).strip().lower()
    if word != "auto" and not re.fullmatch(r"[1-9][0-9]{0,2}", word):
        raise Refusal(f"{name} is {values.quoted(value)}. Give auto, or a number from 1 to 999.")
    return None if word == "auto" else int(word)


def board_folder(name: str, value: Any) -> str:
    return str(values.board_path(name, value))


def mount_point(name: str, value: Any) -> str:
    path = board_folder(name, value)
    if path.startswith("~"):
        raise Refusal(f"{name} is {values.quoted(path)}. Spell the folder out, such as /home/nvidia/ssd.")
    return path


def docker_folder(name: str, value: Any) -> str | None:
    path = None if value is None else mount_point(name, value)
    if odd := re.search(r'[%,"\\]', path or ""):
        raise Refusal(f"{name} has a {odd[0]} in it, with which Docker cannot find its images. Choose a plainer name.")
    return path


def soc(name: str, value: Any) -> str | None:
    word = values.text(name, value)
    return soc_named(word) if word else None


def power_mode(name: str, value: Any) -> str | None:
    if (word := values.text(name, value)) and word.isdigit():
        raise Refusal(
            f"{name} is the number {word[:20]}, and one module's fastest number is another's slowest. Give the mode's "
            "name, such as 15W, or max for the fastest."
        )
    return word


def cuda_source(name: str, value: Any) -> AptSource | None:
    if value is None:
        return None
    given = values.mapping(name, value if isinstance(value, dict) else {"url": value}, {"url", "fingerprint"})
    url = values.text(f"{name}.url", given.get("url")) or ""
    fingerprint = (values.text(f"{name}.fingerprint", given.get("fingerprint")) or nvidias_source().fingerprint).upper()
    if not re.fullmatch(r"https?://[^\s@#?\[\]]+", url):
        raise Refusal(
            f"{name} needs an http or https address. A login for it belongs in the board's /etc/apt/auth.conf."
        )
    if not re.fullmatch(r"[0-9A-F]{40}", fingerprint := fingerprint.replace(" ", "")):
        raise Refusal(f"{name}.fingerprint must be 40 hexadecimal digits, in quotes. gpg --show-keys prints them.")
    return AptSource(url.rstrip("/"), fingerprint)


def serial_number(name: str, value: Any) -> str | None:
    if str(value).strip().lower() in ("true", "yes"):
        raise Refusal(f"{name} is {value}. Give the serial number of the disk to wipe: lsblk -do NAME,SERIAL shows it.")
    return None if str(value).strip().lower() in ("false", "no") else values.text(name, value)


def zram(name: str, value: Any) -> str:
    word = str(value).strip().lower().removesuffix("d")
    if word not in ("keep", "disable"):
        raise Refusal(f"{name} is {values.quoted(value)}. Use keep or disable.")
    return word


def service(name: str, value: Any) -> str | None:
    unit = values.text(name, value)
    if unit and not re.fullmatch(r"[\w:.@\\-]+", unit, re.ASCII):
        raise Refusal(f"{name} is {values.quoted(unit)}. Give one unit's name, such as robot or robot.service.")
    return unit


def units(name: str, value: Any) -> list[str]:
    named = filter(None, (service(name, unit) for unit in values.names(name, value)))
    return list(
        dict.fromkeys(
            unit if re.search(r"\.(service|socket|timer|path)$", unit) else f"{unit}.service" for unit in named
        )
    )


def command(name: str, value: Any) -> str | None:
    """One for the shell, which may have several lines, or a list of a program and its arguments."""
    if isinstance(value, list):
        return shlex.join(values.texts(name, value)) or None
    if value is not None and not isinstance(value, str):
        raise Refusal(f"{name} must be text, not {values.quoted(value)}. Put it in quotes.")
    if len(value or "") > values.MAX_TEXT:
        raise Refusal(
            f"{name} is longer than the limit of {values.MAX_TEXT} characters. Put it in a script on the board."
        )
    return (value or "").replace("\r\n", "\n").strip() or None


def checks(name: str, value: Any) -> list[str]:
    asked = values.names(name, value)
    try:
        select(asked, has_imports=False)
    except Refusal as refusal:
        raise Refusal(f"{name}: {refusal}") from None
    return asked


def _controller_path(path: str | Path) -> Path:
    return Path(os.path.abspath(os.path.expanduser(path)))


def cache_dir(name: str, value: Any) -> Path:
    default = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "edgeml-jetson")
    return _controller_path(values.any_path(name, value) or default)


def mirrors(name: str, value: Any) -> tuple[str, ...]:
    """Addresses, and folders as absolute paths."""
    places = []
    for place in values.texts(name, value):
        path = url_path(name, place) if "://" in place or place.startswith("file:") else place
        if re.match(r"https?://", place, re.IGNORECASE):
            places.append(place)
            continue
        if not (folder := _controller_path(path)).is_dir():
            refuse_as_path(name, str(values.any_path(name, path)))
            if not path.startswith(("/", "~", ".")):  # Such a one may be unmounted.
                raise Refusal(
                    f"{name} has {values.quoted(place)}. Give an http or https address, or a folder on the controller."
                )
        places.append(str(folder))
    return tuple(places)


def controller_folder(name: str, value: Any) -> Path:
    return _controller_path(str(values.any_path(name, value)))


def lock_file(name: str, value: Any) -> Path | None:
    path = values.any_path(name, value)
    if path and _controller_path(path).is_dir():
        raise Refusal(f"{name} is {values.quoted(path)}, which is a folder. Name a file, such as jetson.lock.")
    return _controller_path(path) if path else None

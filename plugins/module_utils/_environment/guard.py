"""Keeps later installs from replacing the plan's packages or JetPack's OpenCV."""

import configparser
import contextlib
import os
import re
import shlex
from typing import Dict, List, Match, Sequence
from urllib.parse import quote, unquote

from .._base.changes import ABSENT, FILE, Changes, read_text, with_block, without_block
from .._base.root import Root
from .._formats.distributions import PAIR
from .._system.shell import MANAGED
from .venv import Environment

_YOUR_BAR = "# edgeml.jetson: no-binary had {} already, so an uninstall leaves it there.\n"
OPENCV_PACKAGES = ("opencv-python", "opencv-python-headless")

# One line for the top of deactivate(), which undoes what our block at the end of the script sets.
_RESTORE = 'if [ -n "${_JETSON_UV+set}" ]; then UV_CONSTRAINT=$_JETSON_UV; [ -n "$_JETSON_UV" ] || unset UV_CONSTRAINT; unset _JETSON_UV; fi'  # noqa: E501


def as_one_word(path: str) -> str:
    """pip and uv split a list of files at white space."""
    return f"file://{quote(os.fsencode(path))}" if re.search(r"\s", path) else path


def constraints_file(environment: Environment) -> str:
    return os.path.join(environment.own_folder, "constraints.txt")


def with_pip_option(text: str, key: str, value: str, separator: str = "\n    ") -> str:
    """Add to a list option of "pip install", keeping the user's own values, lines and comments."""
    lines = (text if text.endswith("\n") or not text else text + "\n").splitlines(keepends=True)
    headers: Dict[str, int] = {}
    settings: Dict[str, int] = {}
    section = ""
    for number, line in enumerate(lines):
        header = re.match(r"\[(.*)\]", line)
        if header:
            section = header.group(1)
            headers[section] = number
        elif re.match(rf"{key.replace('-', '[-_]')}\s*[=:]", line, re.IGNORECASE):
            settings[section] = number
    start = settings.get("install", settings.get("global"))
    if start is None:
        if "global" not in headers:
            return "".join(lines) + f"[global]\n{key} = {value}\n"
        lines.insert(headers["global"] + 1, f"{key} = {value}\n")
        return "".join(lines)
    end = start + 1
    while end < len(lines) and lines[end][0] in " \t":
        end += 1
    present = re.sub(r"^[^=:]*[=:]", "", "".join(lines[start:end]), count=1).strip()
    if value not in present.split(separator.strip() or None):
        lines[end - 1] = f"{lines[end - 1].rstrip()}{separator}{value}\n"
    return "".join(lines)


def _guard_activation(environment: Environment, changes: Changes) -> None:
    path = os.path.join(environment.path, "bin", "activate")
    text = read_text(path)
    if text is None:
        if not os.path.exists(environment.python):  # Check mode has not made the environment.
            changes.begin(f"write {path}", path, "as planned", ABSENT, FILE)
        return
    if _RESTORE not in text:
        text = re.sub(
            r"^deactivate ?\(\) ?\{\n", lambda line: f"{line.group()}    {_RESTORE}\n", text, flags=re.MULTILINE
        )
    word = shlex.quote(as_one_word(constraints_file(environment)))
    block = f'_JETSON_UV=${{UV_CONSTRAINT-}}\nexport UV_CONSTRAINT="${{UV_CONSTRAINT:+$UV_CONSTRAINT }}"{word}\n'
    # The variable would also reach uv's other projects, and an environment that is activated on top of this one.
    is_for_us = f'[ "${{1-}}" = pip ] && [ "${{VIRTUAL_ENV-}}" -ef {shlex.quote(environment.path)} ]'
    block += f'if command -v uv >/dev/null; then\n    uv() ( {is_for_us} || {_RESTORE}; command uv "$@" )\nfi\n'
    changes.edit(path, with_block(text, block))


def guard(environment: Environment, constraints: Sequence[str], packages: Sequence[str], changes: Changes) -> None:
    """A pin alone would let a forced reinstall fetch the index's build of the same version, so wheels are barred too.

    pip.conf is the user's, and only ever added to. So the bar for a package that may leave the plan is in our own file.
    """
    lines = [*constraints, *(f"--no-binary {name}" for name in packages if name not in PAIR)]
    changes.write(constraints_file(environment), MANAGED + "".join(f"{line}\n" for line in lines))
    path = os.path.join(environment.path, "pip.conf")
    before = read_text(path) or ""
    text = with_pip_option(before, "constraint", as_one_word(constraints_file(environment)))
    if "jetson/constraints.txt" not in before:
        barred = (name for name in PAIR if with_pip_option(text, "no-binary", name, separator=",") == text)
        text = "".join(_YOUR_BAR.format(name) for name in barred) + text
    for name in (name for name in packages if name in PAIR):
        text = with_pip_option(text, "no-binary", name, separator=",")
    changes.edit(path, text)
    _guard_activation(environment, changes)


def without_pip_option(text: str, key: str, value: str, separator: str = r"\s") -> str:
    """The reverse of with_pip_option. An option, or a last section, that is left empty goes too."""

    def without_value(option: Match[str]) -> str:
        alone = rf"{re.escape(value)}(?=[\s,]|$)"
        values = re.sub(rf"\s*{separator}{alone}|^\s*{alone},?", "", option.group(2), count=1)
        return option.group(1) + values if values.strip() else ""

    option = rf"(?im)^({key.replace('-', '[-_]')}\s*[=:])(.*\n?(?:[ \t].*\n?)*)"
    shorter = re.sub(option, without_value, text)
    return text if shorter == text else re.sub(r"(?m)^\[global\]\n\Z", "", shorter)


def unguarded_settings(environment: Environment) -> str:
    """What is the user's own in pip.conf."""
    text = read_text(os.path.join(environment.folder, "pip.conf")) or ""
    word = as_one_word(os.path.join(environment.path, "jetson", "constraints.txt"))
    if word not in text:
        return text
    for name in PAIR:
        note = _YOUR_BAR.format(name)
        text = text.replace(note, "") if note in text else without_pip_option(text, "no-binary", name, separator=",")
    return without_pip_option(text, "constraint", word)


def unguard(environment: Environment, changes: Changes) -> None:
    """pip.conf comes before the file that it names, without which pip would not start."""
    settings, script = (os.path.join(environment.folder, name) for name in ("pip.conf", "bin/activate"))
    own = unguarded_settings(environment)
    if own:
        changes.edit(settings, own)
    elif read_text(settings):
        changes.write(settings, None)
    changes.edit(script, without_block(read_text(script) or "").replace(f"    {_RESTORE}\n", ""))
    changes.write(constraints_file(environment), None)


def users_pins(environment: Environment) -> List[str]:
    """The bounds on versions in the other constraints files that the environment's pip.conf names."""
    settings = configparser.RawConfigParser(strict=False)
    with contextlib.suppress(configparser.Error):  # pip itself says what is wrong with the file.
        settings.read_string(Root().text(os.path.join(environment.path, "pip.conf")))
    named = settings.get("install", "constraint", fallback=settings.get("global", "constraint", fallback="")).split()
    paths = (unquote(word[len("file://") :]) if word.startswith("file://") else word for word in named)
    texts = (
        Root().text(path) for path in paths if os.path.isabs(path) and not path.endswith("/jetson/constraints.txt")
    )
    lines = (re.split(r"#|\s--|\\$", line)[0].strip() for text in texts for line in text.splitlines())
    return [line for line in lines if re.match(r"\w[\w.-]*\s*[<>=!~]", line)]


def missing_guards(environment: Environment) -> List[str]:
    """The files without which pip may replace torch."""
    marks = {constraints_file(environment): "torch==", os.path.join(environment.path, "pip.conf"): "constraints.txt"}
    readable = {path: mark for path, mark in marks.items() if os.access(path, os.R_OK) or not os.path.exists(path)}
    return [path for path, mark in readable.items() if mark not in Root().text(path)]

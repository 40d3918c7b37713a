"""The settings that "pip wheel" would read, for a Python that may have no pip to ask."""

import configparser
import contextlib
import os
from typing import Dict, List, Mapping

from .._process.account import Account


def _files(python: str, variables: Mapping[str, str]) -> List[str]:
    """Each overrides those before it."""
    named, home = variables.get("PIP_CONFIG_FILE", ""), variables["HOME"]
    if named == os.devnull:
        return []
    prefix = os.path.dirname(os.path.dirname(python))
    if not os.path.exists(os.path.join(prefix, "pyvenv.cfg")):
        prefix = os.path.dirname(os.path.dirname(os.path.realpath(python)))
    shared = [f"{folder}/pip" for folder in (variables.get("XDG_CONFIG_DIRS") or "/etc/xdg").split(":")]
    own = [f"{home}/.pip", f"{variables.get('XDG_CONFIG_HOME') or home + '/.config'}/pip"]
    folders = [*shared, "/etc", *([] if os.path.exists(named) else own), prefix]
    return [*(f"{folder}/pip.conf" for folder in folders), named]


def _name(spelling: str) -> str:
    name = spelling.lower().replace("_", "-").lstrip("-")
    return "index-url" if name == "pypi-url" else name


def pip_settings(python: str, account: Account) -> Dict[str, str]:
    variables = account.environment()
    sections: Dict[str, Dict[str, str]] = {"global": {}, "wheel": {}}
    with account.acting():
        for path in filter(os.path.isfile, _files(python, variables)):
            parser = configparser.RawConfigParser()
            with contextlib.suppress(configparser.Error, UnicodeError):  # pip will name a damaged file itself.
                parser.read(path, encoding="utf-8")
                for section in filter(parser.has_section, sections):
                    sections[section].update((_name(key), value) for key, value in parser.items(section))
    exported = {_name(name[4:]): value for name, value in variables.items() if name.startswith("PIP_")}
    return {name: value for layer in (*sections.values(), exported) for name, value in layer.items() if value}

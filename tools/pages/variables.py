"""Writes docs/variables.md from the declarations."""

import json
import re

from tools import PROJECT
from tools.roles import SUMMARIES, declared_by

PAGE = PROJECT / "docs/variables.md"
START, END = "<!-- From the declarations, by: make generate -->\n", "<!-- End of what is generated -->\n"
WHEN_UNSET = re.compile(r" (?:Unset|Empty) means (?:that )?(.*)\.$")


def markdown(text):
    text = re.sub(r"\bL\(([^,]+),docs/([^)]+)\)", r"[\1](\2)", text)
    return re.sub(r"\bC\(([^)]+)\)", r"`\1`", text).replace("|", r"\|")


def default_of(declared):
    value, said = declared.variable.default, WHEN_UNSET.search(declared.doc)
    if value in (None, []):
        return markdown(said[1]) if said else "none"
    return f"`{value if isinstance(value, str) else json.dumps(value)}`"


def table():
    rows = {}
    for declared in (each for owner in ("playbooks", *SUMMARIES) for each in declared_by(owner)):
        name, roles = declared.variable.name, ", ".join(declared.variable.owners.split())
        rows[name] = f"| `{name}` | {default_of(declared)} | {markdown(WHEN_UNSET.sub('', declared.doc))} | {roles} |\n"
    return "| Variable | Default | Meaning | Declared by |\n| --- | --- | --- | --- |\n" + "".join(rows.values())


def text():
    page = PAGE.read_text(encoding="utf-8")
    return f"{page.partition(START)[0]}{START}\n{table()}\n{END}{page.partition(END)[2]}"

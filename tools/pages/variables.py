"""Writes docs/variables.md from the argument specs."""

import importlib
import json
import re
import sys

from simulator import PROJECT

sys.path.insert(0, str(PROJECT / "collections"))
names = importlib.import_module("ansible_collections.edgeml.jetson.plugins.plugin_utils._settings.names")

PAGE = PROJECT / "docs/variables.md"
START, END = "<!-- From the argument specs, by: make docs -->\n", "<!-- End of what is generated -->\n"
WHEN_UNSET = re.compile(r" (?:Unset|Empty) means (?:that )?(.*)\.$")


def markdown(text):
    text = re.sub(r"\bL\(([^,]+),docs/([^)]+)\)", r"[\1](\2)", text)
    return re.sub(r"\bC\(([^)]+)\)", r"`\1`", text).replace("|", r"\|")


def default_of(option):
    value, said = option.get("default"), WHEN_UNSET.search(option["description"])
    if value in (None, []):
        return markdown(said[1]) if said else "none"
    return f"`{value if isinstance(value, str) else json.dumps(value)}`"


def owners():
    """The playbooks, then the roles in the order of site.yml."""
    site = (PROJECT / "playbooks/site.yml").read_text()
    declared = names.declared_options()
    order = ["playbooks", *re.findall(r"tags: \[(\w+)\]", site), *sorted(declared)]
    return {owner: declared[owner] for owner in order if owner in declared}


def table():
    declared, rows = owners(), {}
    for options in declared.values():
        for name, option in options.items():
            meaning = markdown(WHEN_UNSET.sub("", option["description"]))
            roles = ", ".join(owner for owner in declared if name in declared[owner])
            rows.setdefault(name, f"| `{name}` | {default_of(option)} | {meaning} | {roles} |\n")
    return "| Variable | Default | Meaning | Declared by |\n| --- | --- | --- | --- |\n" + "".join(rows.values())


def text():
    page = PAGE.read_text(encoding="utf-8")
    return f"{page.partition(START)[0]}{START}\n{table()}\n{END}{page.partition(END)[2]}"


if __name__ == "__main__":
    PAGE.write_text(text(), encoding="utf-8")

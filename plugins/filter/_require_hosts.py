# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
name: _require_hosts
short_description: Fail on a host pattern that matches nothing (internal)
author: The edgeml.jetson maintainers
description: [Used by this collection's playbooks. It may change in any release.]
options:
  _input: {description: The pattern., type: raw, required: true}
  matched: {description: The hosts that it matches., type: list, elements: str, required: true}
  limit: {description: The value of --limit., type: str, required: true}
  within_limit: {description: The hosts that the limit matches., type: list, elements: str, required: true}
  sources: {description: The inventory's files and folders., type: list, elements: str, default: []}
  lacks_group: {description: Whether all hosts are taken for want of a group named jetsons., type: bool, default: false}
"""

import codecs
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ansible.utils.display import Display

from ..module_utils._base.errors import Refusal
from ..plugin_utils._ansible.project import project_folder


def _refuse_byte_order_mark(sources: Sequence[str]) -> None:
    """Ansible's INI reader takes it for part of the first line. Its YAML reader does not."""
    for source in sources:
        for path in sorted(Path(source).iterdir()) if os.path.isdir(source) else [Path(source)]:
            if path.suffix in (".yml", ".yaml", ".json") or not (os.path.isfile(path) and os.access(path, os.R_OK)):
                continue
            with path.open("rb") as file:
                if file.read(3).startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                    raise Refusal(
                        f"{path} starts with a byte-order mark, which Ansible misreads. Save it as UTF-8 without one."
                    )


def _refuse_variables_of_absent_group() -> None:
    folder = project_folder()
    for name in ("jetsons", "jetsons.yml", "jetsons.yaml", "jetsons.json"):
        if folder and (path := folder / "group_vars" / name).exists():
            raise Refusal(
                f"{path} is for the group jetsons, which this inventory does not have, so it would be ignored. "
                "Move its variables to group_vars/all.yml, or put the boards in that group. To go on without them, "
                "add -e jetson_hosts=all."
            )


def _refuse(
    pattern: str,
    matched: Sequence[str],
    limit: str,
    within_limit: Sequence[str],
    sources: Sequence[str],
    lacks_group: bool,
) -> None:
    if not matched or any(name.startswith("\ufeff") for name in matched):
        _refuse_byte_order_mark([str(source) for source in sources])
    if not (matched or any(os.path.exists(source) or "," in source for source in sources)):
        given = [source for source in sources if source != "/etc/ansible/hosts"]
        raise Refusal(
            f"No host matches, because {f'there is no {given[0]}' if given else 'no inventory is given'}. Write your "
            "boards into a file, one a line such as '192.168.55.1 ansible_user=nvidia', and name it with -i. On the "
            "board itself, use: -i localhost, -c local"
        )
    if not matched:
        raise Refusal(
            f"No host matches '{pattern}'. Check the inventory given with -i, and jetson_hosts if you set it."
        )
    # The inventory lookup cannot read a limit of the form @file.
    if "@" not in limit and not set(matched) & set(within_limit):
        raise Refusal(f"No host matches both '{pattern}' and --limit '{limit}'. Widen one of them.")
    if lacks_group:
        _refuse_variables_of_absent_group()


def require_hosts(pattern: str, *findings: Any) -> str:
    """Left alone, Ansible warns and exits 0. An error of a filter would come wrapped in the play's template."""
    try:
        _refuse(pattern, *findings)
    except Refusal as refusal:
        Display().error(str(refusal), wrap_text=False)
        sys.exit(4)
    return pattern


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {"_require_hosts": require_hosts}

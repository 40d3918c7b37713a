# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
name: resolve
short_description: The torch and torchvision that fit a board
version_added: 0.1.0
author: The edgeml.jetson maintainers
description:
  - Matches a board against the version map by L4T release, SoC, CPU and Python. It uses no network.
  - Where nothing fits, it fails with the reason and the choices that do exist.
positional: version
options:
  _input:
    description: The board's facts. Only C(l4t), C(soc), C(machine) and C(python.version) are needed.
    type: dict
    required: true
  version:
    description: Such as C(v2.1), C("2.1"), C(2.1.0) or a full version. A float is refused. Unset means the default.
    type: str
  wheels:
    description: Map entries of your own, which win over the shipped ones.
    type: list
    elements: dict
  packages:
    description: Requirement lines. The torch that is chosen then fits those on torch.
    type: list
    elements: str
"""

EXAMPLES = r"""
torch_file: "{{ (ansible_facts.jetson | edgeml.jetson.resolve(version='2.1')).torch.filename }}"
"""

RETURN = r"""
_value:
  description:
    - C(torch) and C(torchvision) each have C(version) and C(source), which is C(wheel) or C(build).
    - A wheel has C(filename), C(urls), C(path), C(index) and C(sha256), which is null where none is published.
    - A build has C(tag). C(torchvision) is null for an entry of yours that has none.
    - The rest is C(cuda), C(cudnn), C(apt), C(libraries), C(constraints), C(reason) and C(notes).
    - With I(packages), C(packages) has each GPU package among them, by the name as it was asked for. Each has
      C(version) and C(source), which may also be C(jetpack).
  type: dict
"""

from collections.abc import Callable, Mapping
from typing import Any, cast

from ansible.errors import AnsibleFilterError

from ..module_utils._base.errors import Refusal
from ..module_utils._facts.detect import Facts
from ..module_utils._model.gpu_packages import GPU_PACKAGES
from ..plugin_utils._catalog import values
from ..plugin_utils._catalog.resolve import Board, Choice, describe, describe_wheel
from ..plugin_utils._catalog.rows import OwnMap, own_map
from ..plugin_utils._catalog.wishes import Torch, asked_for, choose_row, choose_torch
from ..plugin_utils._plan.knowledge import require_jetson
from ..plugin_utils._requirements import reading
from ..plugin_utils._requirements.sorting import Sorted, sort_lines


def _lines(packages: Any, board: Board) -> Sorted:
    markers = {"python_version": board.python, "python_full_version": board.python, "platform_machine": board.machine}
    markers |= {"sys_platform": "linux", "platform_system": "Linux", "os_name": "posix"}
    lines = sort_lines(reading.packages("packages", values.plain(packages)).lines, markers)
    if lines.problems:
        raise Refusal("\n".join(lines.problems))
    return lines


def _gpu_packages(lines: Sorted, choice: Choice, board: Board, own: OwnMap) -> dict[str, Any]:
    found, torch = dict[str, Any](), Torch(choice.entry.torch.version, choice.entry.cuda)
    for name, wishes in asked_for(lines.wishes).items():
        row = choose_row(GPU_PACKAGES[name], wishes, board, torch, own.rows)
        described = describe_wheel(row.wheel) if row.wheel else {"version": row.version, "source": row.kind}
        found |= {wish.name: described for wish in wishes if wish in lines.wishes and not wish.is_constraint}
    return found


def resolve(facts: Any, version: Any = None, wheels: Any = None, packages: Any = None) -> dict[str, Any]:
    try:
        facts = values.plain(facts)
        if not isinstance(facts, Mapping):
            raise Refusal("resolve takes ansible_facts.jetson. Run edgeml.jetson.jetson_facts first.")
        require_jetson(cast(Facts, facts))
        board = Board.from_facts(facts)
        wanted, own = values.version("version", values.plain(version)), own_map("wheels", values.plain(wheels))
        lines = _lines(packages, board)
        choice = choose_torch(board, wanted, lines.wishes, own, None)
        return {**describe(choice, board), "packages": _gpu_packages(lines, choice, board, own)}
    except Refusal as refusal:
        raise AnsibleFilterError(str(refusal)) from None


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {"resolve": resolve}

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
  type: dict
"""

from collections.abc import Callable, Mapping
from typing import Any, cast

from ansible.errors import AnsibleFilterError

from ..module_utils._base.errors import Refusal
from ..module_utils._facts.detect import Facts
from ..plugin_utils._catalog import values
from ..plugin_utils._catalog.entries import user_entries
from ..plugin_utils._catalog.resolve import Board, choose, describe
from ..plugin_utils._plan.knowledge import require_jetson


def resolve(facts: Any, version: Any = None, wheels: Any = None) -> dict[str, Any]:
    try:
        facts = values.plain(facts)
        if not isinstance(facts, Mapping):
            raise Refusal("resolve takes ansible_facts.jetson. Run edgeml.jetson.jetson_facts first.")
        require_jetson(cast(Facts, facts))
        board = Board.from_facts(facts)
        wanted, own = values.version("version", values.plain(version)), user_entries("wheels", values.plain(wheels))
        return describe(choose(board, wanted, own), board)
    except Refusal as refusal:
        raise AnsibleFilterError(str(refusal)) from None


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {"resolve": resolve}

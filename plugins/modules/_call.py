#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: _call
short_description: Call one of the collection's functions on a board (internal)
author: The edgeml.jetson maintainers
description: [Used by this collection's roles. It may change in any release.]
options:
  function: {description: Its dotted name within module_utils., type: str, required: true}
  arguments: {description: By name., type: dict, required: true}
"""

from typing import TYPE_CHECKING, Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.changes import Changes
from ..module_utils._model.calls import carried_out
from ..module_utils._module import run_module

if TYPE_CHECKING:  # Ansible sends the files that it sees imported. These lead to all that are called.
    from ..module_utils._apt import offline  # noqa: F401
    from ..module_utils._builder import start, watch  # noqa: F401
    from ..module_utils._environment import index  # noqa: F401
    from ..module_utils._examination import examination  # noqa: F401
    from ..module_utils._install import early  # noqa: F401
    from ..module_utils._steps import removal  # noqa: F401
    from ..module_utils._survey import board, export, rerun  # noqa: F401


def _work(params: Dict[str, Any], changes: Changes) -> Dict[str, Any]:
    return {"answer": carried_out(params["function"], params["arguments"], changes)}


def main() -> None:
    """One module for all of them, because Ansible packs each anew in every run."""
    options = {"function": {"type": "str", "required": True}, "arguments": {"type": "dict", "required": True}}
    run_module(AnsibleModule(argument_spec=options, supports_check_mode=True), _work, describes=True)


if __name__ == "__main__":
    main()

#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: _magma
short_description: Install a MAGMA that was built (internal)
author: The edgeml.jetson maintainers
description: [Used by this collection's roles. It may change in any release.]
options:
  wanted: {description: The plan's MAGMA., type: dict, required: true}
  is_sent: {description: Whether its archive is on the board., type: bool, default: false}
"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.changes import Changes
from ..module_utils._module import run_module
from ..module_utils._system.magma import converge_magma


def _work(params: Dict[str, Any], changes: Changes) -> Dict[str, Any]:
    return converge_magma(params["wanted"], params["is_sent"], changes)


def main() -> None:
    options = {"wanted": {"type": "dict", "required": True}, "is_sent": {"type": "bool", "default": False}}
    run_module(AnsibleModule(argument_spec=options, supports_check_mode=True), _work)


if __name__ == "__main__":
    main()

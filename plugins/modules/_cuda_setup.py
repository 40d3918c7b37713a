#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: _cuda_setup
short_description: Set the CUDA variables, loader path and groups (internal)
author: The edgeml.jetson maintainers
description: [Used by this collection's roles. It may change in any release.]
options:
  plan: {description: The board's plan., type: dict, required: true}
"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.changes import Changes
from ..module_utils._module import run_module
from ..module_utils._system.cuda import set_up_cuda


def _work(params: Dict[str, Any], changes: Changes) -> Dict[str, Any]:
    plan = params["plan"]
    return set_up_cuda(plan["cuda"]["version"], plan["capability"], plan["user"], changes)


def main() -> None:
    options = {"plan": {"type": "dict", "required": True}}
    run_module(AnsibleModule(argument_spec=options, supports_check_mode=True), _work)


if __name__ == "__main__":
    main()

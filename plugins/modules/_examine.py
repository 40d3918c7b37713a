#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: _examine
short_description: Run verify's checks (internal)
author: The edgeml.jetson maintainers
description: [Used by this collection's roles. It may change in any release.]
options:
  options: {description: Set by the action plugin., type: dict, required: true}
"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._changes import Changes
from ..module_utils._examination import examine
from ..module_utils._module import run_module


def _work(params: Dict[str, Any], _: Changes) -> Dict[str, Any]:
    return examine(params["options"])


def main() -> None:
    options = {"options": {"type": "dict", "required": True}}
    run_module(AnsibleModule(argument_spec=options, supports_check_mode=True), _work)


if __name__ == "__main__":
    main()

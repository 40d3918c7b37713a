#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: _torch_probe
short_description: Try an installed pair, to decide whether it is kept (internal)
author: The edgeml.jetson maintainers
description: [Used by this collection's roles. It may change in any release.]
options:
  venv: {description: The environment's path., type: str, required: true}
  python_version: {description: Its Python's version., type: str, required: true}
  user: {description: Its user., type: str, required: true}
"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.changes import Changes
from ..module_utils._environment.venv import Environment
from ..module_utils._install.trial import judge_pair
from ..module_utils._module import run_module


def _work(params: Dict[str, Any], changes: Changes) -> Dict[str, Any]:
    return judge_pair(Environment(params["venv"], params["python_version"]), params["user"])


def main() -> None:
    options = {
        "venv": {"type": "str", "required": True},
        "python_version": {"type": "str", "required": True},
        "user": {"type": "str", "required": True},
    }
    run_module(AnsibleModule(argument_spec=options, supports_check_mode=True), _work)


if __name__ == "__main__":
    main()

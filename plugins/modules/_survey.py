#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: _survey
short_description: Read what the plan depends on (internal)
author: The edgeml.jetson maintainers
description: [Used by this collection's roles. It may change in any release.]
options:
  user: {description: The environment's user., type: str, required: true}
  venv: {description: The environment's path., type: str, required: true}
  data_dir: {description: The data folder., type: str}
  python: {description: The Python to make the environment with., type: str}
  nvme: {description: The options of nvme_volume., type: dict, required: true}
  swap_path: {description: The swap file., type: str}
  has_swap: {description: Whether a swap file is wanted., type: bool, required: true}
"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._changes import Changes
from ..module_utils._module import run_module
from ..module_utils._survey import survey


def _work(params: Dict[str, Any], changes: Changes) -> Dict[str, Any]:
    return {"survey": survey(**params)}


def main() -> None:
    options = {
        "user": {"type": "str", "required": True},
        "venv": {"type": "str", "required": True},
        "data_dir": {"type": "str"},
        "python": {"type": "str"},
        "nvme": {"type": "dict", "required": True},
        "swap_path": {"type": "str"},
        "has_swap": {"type": "bool", "required": True},
    }
    run_module(AnsibleModule(argument_spec=options, supports_check_mode=True), _work)


if __name__ == "__main__":
    main()

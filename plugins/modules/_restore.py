#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: _restore
short_description: Repair an environment, accept a change to it or go back (internal)
author: The edgeml.jetson maintainers
description: [Used by this collection's roles. It may change in any release.]
options:
  plan: {description: The board's plan., type: dict, required: true}
  step: {description: Set by the action plugin., type: str, required: true, choices: [repair, accept, preview, undo]}
  point: {description: Which point., type: str, default: pending, choices: [pending, packages, previous, repair]}
  timeout: {description: Seconds for an import., type: float, default: 600}
"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.changes import Changes
from ..module_utils._environment.repair import repair
from ..module_utils._environment.restore_point import KINDS, PENDING
from ..module_utils._environment.venv import Environment
from ..module_utils._install.undo import accept, go_back, preview
from ..module_utils._module import run_module


def _work(params: Dict[str, Any], changes: Changes) -> Dict[str, Any]:
    plan, step, venv = params["plan"], params["step"], params["plan"]["venv"]
    if step == "undo":
        return go_back(plan, params["point"], params["timeout"], changes)
    environment = Environment(venv["path"], plan["python"]["version"], venv["storage"])
    if step == "preview":
        return preview(environment, params["point"], plan["requirements"])
    if step == "accept":
        return accept(environment, params["timeout"])
    repair(environment, venv["storage"], plan["python"]["base_executable"], changes)
    return {}


def main() -> None:
    options = {
        "plan": {"type": "dict", "required": True},
        "step": {"type": "str", "required": True, "choices": ["repair", "accept", "preview", "undo"]},
        "point": {"type": "str", "default": PENDING, "choices": [PENDING, *KINDS]},
        "timeout": {"type": "float", "default": 600},
    }
    run_module(AnsibleModule(argument_spec=options, supports_check_mode=True), _work)


if __name__ == "__main__":
    main()

#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: _torch_env
short_description: Bring an environment to its plan (internal)
author: The edgeml.jetson maintainers
description: [Used by this collection's roles. It may change in any release.]
options:
  plan: {description: The board's plan., type: dict, required: true}
  step: {description: Set by the action., type: str, default: prepare, choices: [prepare, resolve, install, finish]}
  dependencies: {description: The wheels that were sent., type: list, elements: dict, default: []}
"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.changes import Changes
from ..module_utils._install.converge import finish, install, prepare, resolve
from ..module_utils._install.target import Target
from ..module_utils._module import run_module


def _work(params: Dict[str, Any], changes: Changes) -> Dict[str, Any]:
    target = Target(params["plan"])
    if params["step"] == "prepare":
        return prepare(target, changes)
    if params["step"] == "finish":
        return finish(target, changes)
    return resolve(target) if params["step"] == "resolve" else install(target, params["dependencies"], changes)


def main() -> None:
    options = {
        "plan": {"type": "dict", "required": True},
        "step": {"type": "str", "default": "prepare", "choices": ["prepare", "resolve", "install", "finish"]},
        "dependencies": {"type": "list", "elements": "dict", "default": []},
    }
    run_module(AnsibleModule(argument_spec=options, supports_check_mode=True), _work)


if __name__ == "__main__":
    main()

#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: _export
short_description: Gather dependencies and apt packages for a bundle (internal)
author: The edgeml.jetson maintainers
description: [Used by this collection's roles. It may change in any release.]
options:
  plan: {description: What the step works from., type: dict, required: true}
  step: {description: Set by the action., type: str, required: true, choices: [describe, open, resolve, apt, close]}
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._module import run_module
from ..module_utils._survey.export import apt, close, describe, open_folder, resolve

STEPS = {"describe": describe, "open": open_folder, "resolve": resolve, "apt": apt, "close": close}


def main() -> None:
    options = {"plan": {"type": "dict", "required": True}, "step": {"required": True, "choices": list(STEPS)}}
    module = AnsibleModule(argument_spec=options, supports_check_mode=True)
    run_module(module, lambda params, _: STEPS[params["step"]](params["plan"]))


if __name__ == "__main__":
    main()

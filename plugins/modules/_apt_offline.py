#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: _apt_offline
short_description: Do the work of apt_packages from a bundle (internal)
author: The edgeml.jetson maintainers
description: [Used by this collection's roles. It may change in any release.]
options:
  names: {description: As for apt_packages., type: list, elements: str, default: []}
  optional: {description: As for apt_packages., type: list, elements: str, default: []}
  lock_timeout: {description: As for apt_packages., type: float, default: 600}
  hold_l4t: {description: As for apt_packages., type: bool}
  step: {description: Set by the action plugin., type: str, required: true, choices: [ask, predict, install]}
  index_file: {description: The bundle's list of packages., type: path}
  sent: {description: The hashes of the packages that were sent., type: list, elements: str, default: []}
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._apt.install import OPTIONS
from ..module_utils._apt.offline import ask, install, predict
from ..module_utils._module import run_module

STEPS = {"ask": ask, "predict": predict, "install": install}


def main() -> None:
    options = {
        **OPTIONS,
        "step": {"required": True, "choices": list(STEPS)},
        "index_file": {"type": "path"},
        "sent": {"type": "list", "elements": "str", "default": []},
    }
    module = AnsibleModule(argument_spec=options, supports_check_mode=True)
    run_module(module, lambda params, changes: STEPS[params["step"]](params, changes))


if __name__ == "__main__":
    main()

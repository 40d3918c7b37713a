#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: _turn
short_description: See, take or release the turn to change a board, and do nothing else (internal)
author: The edgeml.jetson maintainers
description: [Used by this collection's roles. It may change in any release.]
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._module import run_module


def main() -> None:
    run_module(AnsibleModule(argument_spec={}, supports_check_mode=True), lambda params, changes: {})


if __name__ == "__main__":
    main()

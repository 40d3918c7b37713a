#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: import_facts
short_description: Report whether Python packages import
version_added: 0.1.0
author: The edgeml.jetson maintainers
description:
  - Imports each package in a process of its own, so that a crash or a hang affects no other.
  - A package that does not import is reported. It does not fail the task.
options:
  python:
    description: The interpreter to import with.
    type: path
    default: /usr/bin/python3
  packages:
    description: Import names, such as C(PIL) for Pillow. At most 500.
    type: list
    elements: str
    default: [torch, torchvision]
  timeout:
    description: Seconds allowed for each package.
    type: float
    default: 120
  user:
    description: Import as this user, with the groups that a new login would have. Another user needs C(become).
    type: str
attributes:
  check_mode: {description: Changes nothing., support: full}
"""

EXAMPLES = r"""
- name: Try the packages that the robot needs
  edgeml.jetson.import_facts:
    python: /opt/jetson/pytorch/bin/python
    packages: [torch, torchvision, cv2]
"""

RETURN = r"""
ansible_facts:
  description: The facts.
  returned: success
  type: dict
  contains:
    jetson_imports:
      description:
        - For each package, C(status), C(version), C(path), C(error), C(signal) and C(gpu_archs).
        - Unknown values are null.
        - C(status) is C(ok), C(missing), C(error), C(crashed) or C(timeout). A missing dependency is an C(error).
        - C(gpu_archs) is known for torch only.
      type: dict
"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._changes import Changes
from ..module_utils._imports import import_statuses
from ..module_utils._module import run_module


def _report(params: Dict[str, Any], _: Changes) -> Dict[str, Any]:
    statuses = import_statuses(params["python"], params["packages"], params["timeout"], params["user"])
    return {"ansible_facts": {"jetson_imports": statuses}}


def main() -> None:
    options = {
        "python": {"type": "path", "default": "/usr/bin/python3"},
        "packages": {"type": "list", "elements": "str", "default": ["torch", "torchvision"]},
        "timeout": {"type": "float", "default": 120},
        "user": {"type": "str"},
    }
    run_module(AnsibleModule(argument_spec=options, supports_check_mode=True), _report)


if __name__ == "__main__":
    main()

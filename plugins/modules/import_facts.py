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
  - Whatever an import leaves running is ended.
  - Also reports each package's GPU code, its duplicate copies, and imports that end differently after other imports.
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
  compute_capability:
    description: The GPU to give each package's C(gpu_verdict) for, such as V(8.7) or V(sm_87).
    type: str
  import_order:
    description: Which packages to also import together, forwards and backwards.
    type: str
    choices:
      unrelated: Those with a partner in O(packages) that neither imports them nor is imported by them.
      all: Every package that imports.
      none: No package.
    default: unrelated
attributes:
  check_mode: {description: Changes nothing., support: full}
"""

EXAMPLES = r"""
- name: Try the packages that the robot needs
  edgeml.jetson.import_facts:
    python: /opt/jetson/pytorch/bin/python
    packages: [torch, torchvision, cv2]
    compute_capability: "{{ ansible_facts.jetson.gpu.compute_capability }}"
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
        - C(gpu_archs) has C(sm_87) for machine code and C(compute_87) for PTX, also where the import fails.
        - C(gpu_verdict) is C(exact), C(unproven), C(none), C(no_gpu_code) or C(unknown).
        - C(unreadable) lists the libraries whose GPU code could not be read, with the reasons.
        - C(duplicates) is empty, or has the C(path), C(version) and C(wins) of every copy.
        - C(import_order) lists the C(status), C(error) and C(signal) that it has instead C(after) some packages.
      type: dict
"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.changes import Changes
from ..module_utils._checks.imports import import_statuses
from ..module_utils._module import run_module
from ..module_utils._process.account import Account


def _report(params: Dict[str, Any], _: Changes) -> Dict[str, Any]:
    statuses = import_statuses(
        params["python"],
        params["packages"],
        params["timeout"],
        Account(params["user"]) if params["user"] else None,
        params["compute_capability"],
        params["import_order"],
    )
    return {"ansible_facts": {"jetson_imports": statuses}}


def main() -> None:
    options = {
        "python": {"type": "path", "default": "/usr/bin/python3"},
        "packages": {"type": "list", "elements": "str", "default": ["torch", "torchvision"]},
        "timeout": {"type": "float", "default": 120},
        "user": {"type": "str"},
        "compute_capability": {"type": "str"},
        "import_order": {"type": "str", "choices": ["unrelated", "all", "none"], "default": "unrelated"},
    }
    run_module(AnsibleModule(argument_spec=options, supports_check_mode=True), _report)


if __name__ == "__main__":
    main()

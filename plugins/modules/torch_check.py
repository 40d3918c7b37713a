#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: torch_check
short_description: Check that PyTorch computes the right numbers
version_added: 0.1.0
author: The edgeml.jetson maintainers
description:
  - Compares what torch and torchvision compute, on the CPU and on the GPU, with known answers.
  - The checks run in a child process, which is replaced after a crash, a timeout or a CUDA error.
  - A check that fails is reported. It does not fail the task.
  - Needs no root and no network, and leaves no files.
options:
  python:
    description: The interpreter whose torch is checked.
    type: path
    default: /usr/bin/python3
  user:
    description: Check as this user, with the groups that a new login would have. Another user needs C(become).
    type: str
  timeout:
    description: Seconds allowed for each check, at most 86400. A Nano can take minutes over its first CUDA calls.
    type: float
    default: 300
  checks:
    description:
      - The checks to run, such as C(matmul_gpu), or C(matmul) for both devices. An empty list means all.
      - The checks that these need, such as C(import_torch), are run and reported too.
    type: list
    elements: str
    default: []
  import_first:
    description:
      - Modules that your program imports before it trains, such as C(cv2). At most 100.
      - The training checks are repeated in a process of their own that imports these first.
    type: list
    elements: str
    default: []
attributes:
  check_mode: {description: Changes nothing., support: full}
"""

EXAMPLES = r"""
- name: Check the robot's torch
  edgeml.jetson.torch_check:
    python: /opt/jetson/pytorch/bin/python
    import_first: [cv2]
  register: result
  failed_when: result is failed or result.checks | selectattr('status', 'eq', 'failed') | list | length > 0
"""

RETURN = r"""
checks:
  description: The checks, in the order they ran.
  returned: success
  type: list
  elements: dict
  contains:
    name: {description: Such as C(matmul_gpu)., type: str}
    status: {description: "C(passed), C(warning), C(failed) or C(skipped).", type: str}
    reason: {description: "Why it did not pass, with any error's own text. Null if it passed.", type: str}
    known_failure: {description: "The id of the cause, if the check itself can tell. Otherwise null.", type: str}
    seconds: {description: How long it took., type: float}
torch:
  description: What was checked. Unknown values are null.
  returned: success
  type: dict
  contains:
    version: {description: torch's version., type: str}
    path: {description: The file that C(import torch) loaded., type: str}
    torchvision: {description: torchvision's version., type: str}
    cuda: {description: The CUDA that torch was built for., type: str}
    cudnn: {description: The cuDNN that torch loaded., type: str}
    gpu: {description: The name of the GPU., type: str}
    gpu_arch: {description: "The GPU's architecture, such as C(sm_87).", type: str}
    gpu_archs: {description: The architectures that torch was built for., type: list, elements: str}
    magma: {description: "C(built_in), C(absent), or C(unused) if it is on disk but not in torch.", type: str}
    magma_library: {description: The path of a MAGMA library on disk., type: str}
    openblas: {description: The version of the OpenBLAS that torch loaded., type: str}
    openblas_core: {description: "The kernels that it chose, such as C(armv8).", type: str}
"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.changes import Changes
from ..module_utils._checks.session import Computed, check_torch
from ..module_utils._module import run_module
from ..module_utils._process.account import Account


def _report(params: Dict[str, Any], _: Changes) -> Computed:
    account = Account(params["user"]) if params["user"] else None
    return check_torch(params["python"], account, params["timeout"], params["checks"], params["import_first"])


def main() -> None:
    options = {
        "python": {"type": "path", "default": "/usr/bin/python3"},
        "user": {"type": "str"},
        "timeout": {"type": "float", "default": 300},
        "checks": {"type": "list", "elements": "str", "default": []},
        "import_first": {"type": "list", "elements": "str", "default": []},
    }
    run_module(AnsibleModule(argument_spec=options, supports_check_mode=True), _report)


if __name__ == "__main__":
    main()

#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: binary_info
short_description: List the GPU architectures and needed libraries of compiled code
version_added: 0.1.0
author: The edgeml.jetson maintainers
description:
  - Reads the headers of a shared library, or of those in a wheel or a folder. It needs no CUDA tools and no GPU.
  - Nothing is run or unpacked.
  - A damaged library or wheel fails the task. An unreadable library in a folder or a wheel is listed in RV(unknown).
options:
  path:
    description:
      - A shared library, a wheel whose libraries unpack to at most 16 GB, or a folder of at most 500,000 files.
    type: path
    required: true
  compute_capability:
    description: The GPU to give a verdict for, such as V(8.7) or V(sm_87).
    type: str
attributes:
  check_mode: {description: Changes nothing., support: full}
"""

EXAMPLES = r"""
- name: Look inside an extension
  edgeml.jetson.binary_info:
    path: /opt/robot/lib/libkernels.so
    compute_capability: "{{ ansible_facts.jetson.gpu.compute_capability }}"
  register: kernels
  failed_when: kernels is failed or kernels.verdict == 'none'
"""

RETURN = r"""
sass:
  description: The architectures with machine code, oldest first.
  returned: success
  type: list
  elements: str
  sample: [sm_72, sm_87, sm_90a]
ptx:
  description: The architectures with PTX, which the driver compiles at first use, oldest first.
  returned: success
  type: list
  elements: str
  sample: [sm_87]
needed:
  description: The libraries that the loader must find, apart from those that the wheel or folder holds itself.
  returned: success
  type: list
  elements: str
  sample: [libc.so.6, libcudart.so.12]
unknown:
  description: Each library that could not be read, with the reason. The other values leave these out.
  returned: success
  type: list
  elements: str
verdict:
  description: V(exact), V(unproven), V(none), V(no_gpu_code) or V(unknown). Null without O(compute_capability).
  returned: success
  type: str
libraries:
  description: The C(name), C(sass), C(ptx) and C(needed) of each library.
  returned: success
  type: list
  elements: dict
"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.changes import Changes
from ..module_utils._formats.binaries import BinaryInfo, binary_info
from ..module_utils._module import run_module


def _report(params: Dict[str, Any], _: Changes) -> BinaryInfo:
    return binary_info(params["path"], params["compute_capability"])


def main() -> None:
    options = {"path": {"type": "path", "required": True}, "compute_capability": {"type": "str"}}
    run_module(AnsibleModule(argument_spec=options, supports_check_mode=True), _report)


if __name__ == "__main__":
    main()

#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: swap_file
short_description: Create, resize, move or remove a swap file, and switch zram off
version_added: 0.2.0
author: The edgeml.jetson maintainers
description:
  - Keeps one swap file, switched on and in fstab. One that it made at another path is moved.
  - Never overwrites a file that is not swap, never removes swap that it did not make, and switches swap off only when
    its pages fit elsewhere.
  - A run that is cut off is finished by the next. Needs root, but no Jetson.
options:
  size:
    description:
      - A size such as V(8G), V(1.5 GiB) or V(8192M), up to V(1T). G, GB and GiB mean the same. V(0) removes the file.
      - V(auto) goes by the memory and the disk swap that is already there. Where space is short or swap is impossible,
        it warns instead of failing.
    type: raw
    default: auto
  path:
    description: The file. By default it is C(jetson/swapfile) on the data drive, or C(/var/lib/jetson/swapfile).
    type: str
  zram:
    description: V(disable) switches zram swap off, now and at later boots. V(keep) leaves it as it is.
    type: str
    choices: [keep, disable]
    default: keep
  build:
    description: Whether a large compile is planned, for which V(auto) provides more.
    type: bool
    default: false
  reserve:
    description: Bytes to leave free on the file's filesystem, for what is about to be installed.
    type: int
    default: 0
attributes:
  check_mode: {description: Predicts each step., support: full}
  diff_mode: {description: Shows the steps and the change to fstab., support: full}
"""

EXAMPLES = r"""
- name: Swap to the drive instead of zram
  become: true
  edgeml.jetson.swap_file:
    size: 8G
    path: /mnt/nvme/swapfile
    zram: disable
"""

RETURN = r"""
path: {description: The file's path., returned: success, type: str}
size_bytes: {description: "Its size, or 0 where there is none.", returned: success, type: int}
short_of_space: {description: Whether V(auto) settled for less for lack of space., returned: success, type: bool}
notes: {description: The text of its warnings., returned: success, type: list, elements: str}
"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.changes import Changes
from ..module_utils._module import run_module
from ..module_utils._swap.converge import SwapResult, ensure_swap
from ..module_utils._swap.plan import SwapWish
from ..module_utils._swap.size import parse_size


def _ensure(params: Dict[str, Any], changes: Changes) -> SwapResult:
    size = parse_size("size", "auto" if params["size"] is None else params["size"])
    wish = SwapWish(size, params["zram"] == "disable", params["build"], max(params["reserve"], 0))
    return ensure_swap(params["path"], wish, changes)


def main() -> None:
    options = {
        "size": {"type": "raw", "default": "auto"},
        "path": {"type": "str"},
        "zram": {"type": "str", "choices": ["keep", "disable"], "default": "keep"},
        "build": {"type": "bool", "default": False},
        "reserve": {"type": "int", "default": 0},
    }
    run_module(AnsibleModule(argument_spec=options, supports_check_mode=True), _ensure)


if __name__ == "__main__":
    main()

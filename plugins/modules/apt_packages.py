#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: apt_packages
short_description: Install apt packages without touching the boot chain
version_added: 0.1.0
author: The edgeml.jetson maintainers
description:
  - Simulates every install first, and refuses one that would remove any package, or would install, upgrade,
    downgrade or configure an C(nvidia-l4t-*) package.
  - Resumes an install of its own that was cut off. Needs no python3-apt.
  - Packages that are already installed stay at their version, unless a new one needs more.
  - With the variable C(jetson_offline), the packages come from the bundle in C(jetson_cache_dir), under the same rules.
options:
  names:
    description: The packages to install. At most 500.
    type: list
    elements: str
    default: []
  optional:
    description: Packages to install if the board's sources offer them. One that cannot be had is a warning.
    type: list
    elements: str
    default: []
  lock_timeout:
    description: Seconds to wait, in all, for another user of apt or dpkg.
    type: float
    default: 600
  hold_l4t:
    description:
      - V(true) holds every installed C(nvidia-l4t-*) package, so that no upgrade replaces the kernel or the bootloader.
      - V(false) releases the holds that this module set, and no others. Left out, the holds stay as they are.
    type: bool
attributes:
  check_mode: {description: Simulates against fresh package lists in a temporary folder., support: full}
  diff_mode: {description: Lists the packages., support: full}
"""

EXAMPLES = r"""
- name: Install OpenBLAS
  become: true
  edgeml.jetson.apt_packages:
    names: [libopenblas-dev]
"""

RETURN = r"""
packages:
  description: Every package that was, or would be, installed or configured, dependencies included.
  returned: success
  type: list
  elements: str
download_bytes:
  description: What apt would download.
  returned: in check mode
  type: int
installed_bytes:
  description: What the packages would take once installed.
  returned: in check mode
  type: int
"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._apt.converge import converge_apt
from ..module_utils._apt.install import OPTIONS
from ..module_utils._base.changes import Changes
from ..module_utils._model.plan import AptWish
from ..module_utils._module import run_module


def _ensure(params: Dict[str, Any], changes: Changes) -> Dict[str, Any]:
    return dict(converge_apt(changes, AptWish(**params))._asdict())


def main() -> None:
    run_module(AnsibleModule(argument_spec=OPTIONS, supports_check_mode=True), _ensure)


if __name__ == "__main__":
    main()

#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: nvme_volume
short_description: Format or adopt a drive, and mount it so that it cannot stop a boot
version_added: 0.2.0
author: The edgeml.jetson maintainers
description:
  - Formats a blank drive with ext4, or adopts one with one Linux filesystem, and mounts it by UUID with C(nofail).
  - Never touches the system disk, and refuses anything else that it finds unless O(erase) is the disk's serial number.
  - A run that is cut off is finished by the next. Needs root, but no Jetson and no partitioning tool.
options:
  device:
    description:
      - A disk or a partition, by any of its links, or V(auto) for the one NVMe drive that is not the system disk.
      - Without it, no disk is touched.
    type: str
  mount:
    description: The mount point. A volume that fstab already has stays where it is.
    type: str
    default: /mnt/nvme
  erase:
    description: The disk's serial number, which allows wiping O(device). A volume that this module made is never wiped.
    type: str
attributes:
  check_mode: {description: Reads the disks and predicts each step., support: full}
  diff_mode: {description: Shows the steps and the change to fstab., support: full}
"""

EXAMPLES = r"""
- name: Use the spare NVMe drive
  become: true
  edgeml.jetson.nvme_volume:
    device: auto

- name: Wipe a used USB drive
  become: true
  edgeml.jetson.nvme_volume:
    device: /dev/sda
    mount: /mnt/ssd
    erase: "S5SXNG0N123456"
"""

RETURN = r"""
device: {description: The device that holds the filesystem., returned: unless skipped, type: str}
serial: {description: "The disk's serial number, or null.", returned: unless skipped, type: str}
action: {description: "V(format), V(erase), or V(adopt) for one that was there.", returned: unless skipped, type: str}
filesystem: {description: Its type., returned: unless skipped, type: str}
uuid: {description: Its UUID. Null in check mode for one that is not made yet., returned: unless skipped, type: str}
mount: {description: The mount point in use., returned: unless skipped, type: str}
mounted: {description: Whether it is mounted now., returned: unless skipped, type: bool}
free_bytes: {description: Its free space. An estimate until it is mounted., returned: unless skipped, type: int}
"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.changes import Changes
from ..module_utils._disks.converge import VolumeResult, ensure_volume
from ..module_utils._module import run_module
from ..module_utils._system.data_dir import DEFAULT_MOUNT


def _ensure(params: Dict[str, Any], changes: Changes) -> VolumeResult:
    return ensure_volume(params["device"], params["mount"], params["erase"], changes)


def main() -> None:
    options = {"device": {"type": "str"}, "mount": {"type": "str", "default": DEFAULT_MOUNT}, "erase": {"type": "str"}}
    run_module(AnsibleModule(argument_spec=options, supports_check_mode=True), _ensure)


if __name__ == "__main__":
    main()

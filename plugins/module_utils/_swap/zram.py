"""Switches off the swap that lives in compressed memory."""

import os

from .._base.changes import Changes
from .._base.root import Root
from .._process.tools import run_tool
from .._system.systemd import UNITS, drop_in_path, write_drop_in
from .file import switch_off
from .scan import active_swap

# NVIDIA's, Ubuntu's and Debian's.
SERVICES = ("nvzramconfig.service", "zram-config.service", "zramswap.service")


def disable_zram(changes: Changes) -> None:
    folders = (UNITS, "/lib/systemd/system", "/usr/lib/systemd/system")
    services = [name for name in SERVICES if any(os.path.isfile(f"{folder}/{name}") for folder in folders)]
    for service in services:
        # An upgrade of nvidia-l4t-init enables the unit again, and one in /etc cannot be masked.
        write_drop_in(service, f"ConditionPathExists=!{drop_in_path(service)}\n", changes)
        if Root().glob(f"{UNITS}/*.wants/{service}") and changes.begin(f"disable {service}"):
            run_tool("systemctl", "disable", service)
    devices = [area.path for area in active_swap() if area.is_zram]
    for device in devices:
        switch_off(device, changes)
    if devices and not services:
        changes.warnings.append(
            f"zram is off now, but none of {', '.join(SERVICES)} set it up. Disable what did, or it returns at boot."
        )

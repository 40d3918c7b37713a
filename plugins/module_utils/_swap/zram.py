"""Switches the swap that lives in compressed memory off, and on again."""

import contextlib
import os
from typing import List

from .._base.changes import Changes
from .._base.root import Root
from .._process.tools import run_tool
from .._system import ledger
from .._system.systemd import UNITS, drop_in_path, reload_units, write_drop_in
from .._system.units import Unit
from .file import switch_off
from .scan import active_swap

# NVIDIA's, Ubuntu's and Debian's.
SERVICES = ("nvzramconfig.service", "zram-config.service", "zramswap.service")


def _installed() -> List[str]:
    folders = (UNITS, "/lib/systemd/system", "/usr/lib/systemd/system")
    return [name for name in SERVICES if any(os.path.isfile(f"{folder}/{name}") for folder in folders)]


def disable_zram(changes: Changes) -> None:
    services = _installed()
    for service in services:
        is_enabled = bool(Root().glob(f"{UNITS}/*.wants/{service}"))
        if not (changes.check_mode or os.path.exists(drop_in_path(service))):
            ledger.note(f"zram {service}", was=is_enabled)
        # An upgrade of nvidia-l4t-init enables the unit again, and one in /etc cannot be masked.
        write_drop_in(service, f"ConditionPathExists=!{drop_in_path(service)}\n", changes)
        if is_enabled and changes.begin(f"disable {service}", service, "disabled", "enabled"):
            run_tool("systemctl", "disable", service)
    devices = [area.path for area in active_swap() if area.is_zram]
    for device in devices:
        switch_off(device, changes)
    if devices and not services:
        changes.warnings.append(
            f"zram is off now, but none of {', '.join(SERVICES)} set it up. Disable what did, or it returns at boot."
        )


def _reset_former_swap() -> None:
    """A device keeps its size when its swap is switched off, and then takes none from the service."""
    page = os.sysconf("SC_PAGE_SIZE")
    for name in map(os.path.basename, Root().glob("/dev/zram[0-9]*")):
        with contextlib.suppress(OSError):  # The kernel resets none that is in use.
            with open(f"/dev/{name}", "rb") as device:
                was_swap = device.read(page).endswith(b"SWAPSPACE2")
            if was_swap:
                with open(f"/sys/block/{name}/reset", "w") as reset:
                    reset.write("1")


def restore_zram(changes: Changes) -> None:
    """Where the ledger does not say, the service was enabled, as JetPack has it."""
    for service in SERVICES:
        key = f"zram {service}"
        entry = ledger.recall(key)
        is_ours = entry or os.path.exists(drop_in_path(service))
        returns = is_ours and service in _installed() and (entry is None or entry.was)
        if returns and changes.begin(f"enable {service} again"):
            ledger.note(key, was=True)
            run_tool("systemctl", "enable", service)
        write_drop_in(service, None, changes)
        if returns and not (changes.check_mode or any(area.is_zram for area in active_swap())):
            _reset_former_swap()
            reload_units()
            if not Unit(service).try_starting("restart"):
                changes.warnings.append(f"{service} did not start now, so zram comes back at the next boot.")
        ledger.forget(key, changes)

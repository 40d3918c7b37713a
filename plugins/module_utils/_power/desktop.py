"""Whether the board boots to its desktop. One that is open now stays open."""

import os

from .._base.changes import Changes
from .._base.errors import Refusal
from .._base.guarded_paths import make_link
from .._base.root import Root
from .._process.tools import run_tool, try_tool
from .._system import ledger
from .._system.systemd import UNITS, reload_units

_LINK = f"{UNITS}/default.target"
TARGETS = {True: "graphical.target", False: "multi-user.target"}


def boot_target() -> str:
    return try_tool("systemctl", "get-default").output.strip()


def vetted_target(has_desktop: bool) -> str:
    if boot_target() not in TARGETS.values():
        raise Refusal(
            f"The board boots to {boot_target()[:200]}, and whatever that starts would be left out. Run "
            f"'sudo systemctl set-default {TARGETS[has_desktop]}' to allow that, or leave jetson_power_desktop unset."
        )
    return TARGETS[has_desktop]


def converge_desktop(has_desktop: bool, changes: Changes) -> None:
    target = vetted_target(has_desktop)
    text, found = f"boot {'with' if has_desktop else 'without'} the desktop", boot_target()
    if found != target and changes.begin(text, "the boot target", target, found):
        ledger.note(_LINK, was=Root().link_target(_LINK), now=target)
        run_tool("systemctl", "set-default", target)


def restore_desktop(changes: Changes) -> None:
    """Unless the owner has chosen another target since."""
    entry = ledger.recall(_LINK)
    is_ours = entry and Root().link_target(_LINK) != entry.was and boot_target() == entry.now
    if entry and is_ours and changes.begin("boot to the earlier target again"):
        if entry.was:
            make_link(entry.was, _LINK)
        else:
            os.unlink(_LINK)
        reload_units()
    ledger.forget(_LINK, changes)

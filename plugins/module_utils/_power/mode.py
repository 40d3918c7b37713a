"""Sets the power mode. nvpmodel never gets an answer to its question, so it never reboots the board."""

import os
import re
from typing import Optional

from .._base.changes import Changes, read_text, write_atomically
from .._base.errors import Refusal, last_lines
from .._base.root import Root
from .._facts.power import (
    PENDING,
    STATUS,
    TABLE,
    Mode,
    mode_numbers,
    pending_text,
    power_facts,
    read_modes,
    table_in_use,
)
from .._process.child import Finished
from .._process.tools import find_tool, try_tool
from .._system import ledger
from .._system.units import Unit
from . import clocks
from .choice import choose_mode, needs_reboot

AT_BOOT = Unit("nvpmodel.service")
_BOOT_SECONDS = 300
_IN_THE_LEDGER = "power mode"


def vetted_mode(name: str) -> Mode:
    mode = choose_mode(name, Root())
    if not find_tool("nvpmodel"):
        raise Refusal("The board has no nvpmodel, which comes with L4T. Leave jetson_power_mode unset for it.")
    if not AT_BOOT.starts_at_boot():
        raise Refusal(
            f"{AT_BOOT.name} does not start at boot, so no power mode would outlast one. Run 'sudo systemctl unmask "
            "nvpmodel; sudo systemctl enable nvpmodel', or leave jetson_power_mode unset."
        )
    return mode


def mode_in_force() -> Optional[Mode]:
    number = mode_numbers(Root()).in_force
    return next((mode for mode in read_modes(Root()) if mode.number == number), None)


def _apply(mode: Mode) -> Finished:
    table = [] if table_in_use(Root()) == TABLE else ["-f", TABLE]
    return try_tool("nvpmodel", *table, "-m", str(mode.number))


def _put_off(mode: Mode, old: Optional[Mode]) -> None:
    """The boot applies whatever the status file names. The note comes first, so that it never reads as in force."""
    status, entry = read_text(STATUS) or "", f"pmode:{mode.number:04d}"
    write_atomically(PENDING, pending_text(old.number if old else None, mode.number), is_ours=True)
    write_atomically(STATUS, re.sub(r"pmode:\d+", entry, status) if "pmode:" in status else f"{entry} {status}".strip())


def _read_back(mode: Mode) -> None:
    said = try_tool("nvpmodel", "-q").output
    if not re.search(rf"Power Mode: *{re.escape(mode.name)}\s+{mode.number}\b", said):
        raise Refusal(f"nvpmodel took the mode {mode.name}, but then said:\n{last_lines(said, 5)}\nCheck {TABLE}.")


def _switch(mode: Mode, old: Optional[Mode]) -> bool:
    """Returns whether it is in force. A try that fails leaves a part of its settings, so the old mode is set again."""
    tried = _apply(mode)
    if tried.status == 0:
        _read_back(mode)
        if os.path.exists(PENDING):
            os.unlink(PENDING)
        try_tool("systemctl", "reset-failed", AT_BOOT.name)
        return True
    if old and old != mode:
        _apply(old)
    if "Reboot required" not in tried.output:
        raise Refusal(f"nvpmodel could not set the mode {mode.name}:\n{last_lines(tried.output, 6)}\nCheck {TABLE}.")
    _put_off(mode, old if old != mode else None)
    return False


def _converge(mode: Mode, changes: Changes) -> bool:
    numbers, old = mode_numbers(Root()), mode_in_force()
    if numbers.pending == mode.number:
        return True
    is_doubtful = AT_BOOT.has_failed() or table_in_use(Root()) != TABLE
    if numbers == (mode.number, None) and not is_doubtful:
        return False
    found = f"{old.name}{', perhaps not in force' * is_doubtful}" if old else "none"
    if not changes.begin(f"set the power mode to {mode.name}", "the power mode", mode.name, found):
        return needs_reboot(old, mode)
    with clocks.released():
        return not _switch(mode, old)


def converge_mode(mode: Mode, changes: Changes) -> bool:
    """Returns whether it waits for a reboot."""
    old = mode_in_force()
    if old != mode and not changes.check_mode:
        ledger.note(_IN_THE_LEDGER, was=old and old.name, now=mode.name)
    return _converge(mode, changes)


def restore_mode(changes: Changes) -> None:
    """Unless the owner has chosen another since."""
    entry, power = ledger.recall(_IN_THE_LEDGER), power_facts(Root())
    if entry and entry.was != entry.now == (power["pending_mode"] or power["mode"]):
        try:
            mode = vetted_mode(entry.was or entry.now)
        except Refusal as refusal:
            changes.left[f"the power mode {entry.now}"] = str(refusal).partition(". ")[0]
        else:
            if mode.name == entry.now:
                changes.left[f"the power mode {entry.now}"] = "the board had none before"
            elif _converge(mode, changes):
                changes.left[f"the power mode {entry.now}"] = f"{mode.name} comes back when you reboot the board"
    ledger.forget(_IN_THE_LEDGER, changes)


def confirm_after_reboot(_: Changes, name: str) -> None:
    """Setting a mode that is in force does nothing. Any other would ask for a reboot again."""
    mode = vetted_mode(name)
    try_tool("timeout", str(_BOOT_SECONDS), "systemctl", "is-system-running", "--wait")
    with clocks.released():
        if not _switch(mode, mode):
            raise Refusal(
                f"The board was rebooted, and the power mode {mode.name} is still not in force. {AT_BOOT.name} said:\n"
                f"{AT_BOOT.last_words()}\nPut that right and run again."
            )

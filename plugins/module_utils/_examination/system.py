"""What the checks find out about the board's own services: Docker, the power settings and jtop."""

import os
from typing import Dict, Optional, Sequence

from .._base.errors import Refusal
from .._base.root import Root
from .._base.typed import TypedDict
from .._facts.detect import Facts
from .._model.system import Power, SystemWishes
from .._power import clocks, desktop, fan
from .._power.choice import choose_mode
from .._power.mode import AT_BOOT
from .._system import jtop
from .._system.groups import is_member
from .docker import FoundDocker, examine_docker


class FoundSystem(TypedDict):
    docker: Optional[FoundDocker]
    mode: Optional[str]  # The name that jetson_power_mode has on this board.
    mode_has_failed: bool
    unmet: Dict[str, Optional[str]]  # For each other wish, how the board differs from it.


def _fan_fault(name: str) -> Optional[str]:
    profile = fan.vetted_profile(name)
    return None if profile is None or fan.is_in_force(profile) else f"the fan is not run by the profile {profile}"


def _jtop_fault(user: str) -> Optional[str]:
    if not (jtop.is_serving() and jtop.SERVICE.starts_at_boot()):
        return "jtop's service does not run, or not from boot. Remove any jtop of your own, and run site.yml."
    if not jtop.owners_own() and os.access(jtop.SOCKET, os.W_OK) and not jtop.gives_readings():
        return f"jtop gets no readings. See 'sudo journalctl -u {jtop.SERVICE.name}'"
    return None if is_member(user, jtop.GROUP) else f"{user} is not in the group {jtop.GROUP}"


def _power(power: Power, found: FoundSystem) -> None:
    unmet = found["unmet"]
    try:
        found["mode"] = choose_mode(power.mode, Root()).name if power.mode else None
    except Refusal as refusal:
        unmet["power_mode"] = str(refusal)
    if power.clocks is not None:
        is_met = clocks.are_held() if power.clocks else not os.path.exists(clocks.UNIT.path)
        unmet["power_clocks"] = (
            None if is_met else f"the clocks are {'not' if power.clocks else 'still'} held from boot"
        )
    try:
        unmet.update({"power_fan": _fan_fault(power.fan)} if power.fan else {})
    except Refusal as refusal:
        unmet["power_fan"] = str(refusal)
    if power.desktop is not None:
        target = desktop.boot_target()
        unmet["power_desktop"] = None if target == desktop.TARGETS[power.desktop] else f"the board boots to {target}"


def examine_system(facts: Facts, wishes: SystemWishes, user: str, checks: Sequence[str], timeout: float) -> FoundSystem:
    found: FoundSystem = {
        "docker": examine_docker(facts["docker"], wishes, user, checks, timeout)
        if facts["docker"]["is_installed"]
        else None,
        "mode": None,
        "mode_has_failed": bool(facts["power"]["mode"]) and AT_BOOT.has_failed(),
        "unmet": {"jtop": _jtop_fault(user)} if wishes.jtop else {},
    }
    _power(wishes.power, found)
    return found

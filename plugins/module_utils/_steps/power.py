"""The step power. It comes last, since its role may reboot the board."""

import contextlib
import json
from typing import List, Optional

from .._base.changes import Changes, read_text
from .._base.root import Root
from .._facts.l4t import parse_release_file
from .._facts.power import Mode
from .._model.plan import Plan
from .._model.system import Claim, Power
from .._power import clocks, desktop, fan
from .._power.choice import slows_memory
from .._power.mode import converge_mode, mode_in_force, vetted_mode
from .._removal.system import remove_power
from .step import Outcome, Step

REBOOT = "reboot"
_JTOP_CHOICES = "/usr/local/jtop/config.json"
_HANGS_ON_REBOOT = "39.2.0"  # NVIDIA's issue 6236259.


def _vet(plan: Plan) -> List[Claim]:
    power = plan.power
    if power.mode:
        vetted_mode(power.mode)
    if power.clocks:
        clocks.program()
    if power.fan:
        fan.vetted_profile(power.fan)
    if power.desktop is not None:
        desktop.vetted_target(power.desktop)
    return []


def _warn_of_jtop(power: Power, changes: Changes) -> None:
    with contextlib.suppress(ValueError, AttributeError):
        saved = json.loads(read_text(_JTOP_CHOICES) or "")
        if (power.fan and saved.get("fan")) or (power.clocks is False and saved.get("jetson_clocks", {}).get("boot")):
            changes.warnings.append(
                f"jtop has saved a choice for the fan or the clocks, which overrides yours whenever it starts. Delete "
                f"{_JTOP_CHOICES}."
            )


def _await_reboot(mode: Mode, power: Power, changes: Changes) -> Optional[str]:
    l4t = parse_release_file(Root().text("/etc/nv_tegra_release")).l4t
    if l4t == _HANGS_ON_REBOOT and slows_memory(mode_in_force(), mode):
        way_out = f"On L4T {l4t} that reboot can hang, so it is left to you, for when you can reach the board."
    elif power.is_the_controller:
        way_out = "Ansible runs on this board, so reboot it yourself."
    elif power.may_reboot:
        changes.begin(f"reboot for the power mode {mode.name}", f"the power mode {mode.name}", "in force", "pending")
        return REBOOT
    else:
        way_out = "Reboot the board, or set jetson_reboot."
    changes.warnings.append(f"The power mode {mode.name} is pending until a reboot. {way_out}")
    return None


def _converge(plan: Plan, _: bool, changes: Changes) -> Outcome:
    power = plan.power
    mode = vetted_mode(power.mode) if power.mode else None
    is_pending = mode is not None and converge_mode(mode, changes)
    clocks.converge_clocks(power.clocks, changes)
    if power.fan:
        fan.converge_fan(power.fan, changes)
    if power.desktop is not None:
        desktop.converge_desktop(power.desktop, changes)
    _warn_of_jtop(power, changes)
    return Outcome(flag=_await_reboot(mode, power, changes) if mode and is_pending else None)


STEP = Step(
    name="power",
    title="Set up power",
    summary="Set the power mode, the clocks, the fan and the desktop",
    converge=_converge,
    remove=remove_power,
    needs_board=True,
    vet=_vet,
    is_wanted=lambda plan: plan.power._replace(may_reboot=False) != Power(),
)
